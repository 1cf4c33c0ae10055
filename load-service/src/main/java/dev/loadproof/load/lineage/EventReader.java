package dev.loadproof.load.lineage;

import static java.util.Objects.requireNonNullElse;

import dev.loadproof.config.LoadproofException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.filter.FilteringParserDelegate;
import tools.jackson.core.filter.TokenFilter;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.MissingNode;

/** Reads OpenLineage's JSON. The large parts of an event (SQL, plans, schemas, column lineage) are skipped, and take no memory. */
public final class EventReader {
    /** In bytes, as sent and also once unzipped. */
    public static final int LARGEST = 16 << 20;

    private static final Set<String> WANTED = Set.of(
            "eventType",
            "eventTime",
            "producer",
            "run",
            "runId",
            "job",
            "dataset",
            "outputs",
            "namespace",
            "name",
            "facets",
            "dbt_run",
            "invocation_id",
            "nominalTime",
            "nominalStartTime",
            "externalQuery",
            "externalQueryId",
            "jobType",
            "integration",
            "symlinks",
            "identifiers",
            "lifecycleStateChange");

    private static final int MOST_EVENTS = 10_000;

    /** The size alone does not bound the memory, since an empty object takes three bytes to send. */
    private static final int MOST_VALUES = 500_000;

    private static final class WantedMembers extends TokenFilter {
        private int kept;

        @Override
        public @Nullable TokenFilter includeProperty(String name) {
            return WANTED.contains(name) ? keep() : null;
        }

        @Override
        public TokenFilter includeElement(int index) {
            return keep();
        }

        private TokenFilter keep() {
            if (++kept > MOST_VALUES) {
                throw LoadproofException.invalid(
                        "The body has more than 500,000 values in its runs, jobs and outputs. Send fewer at once.");
            }
            return this;
        }
    }

    private EventReader() {}

    public static LineageEvent one(byte[] json) {
        return new LineageEvent(treeOf(json));
    }

    public static List<LineageEvent> batch(byte[] json) {
        JsonNode events = treeOf(json);
        if (!events.isArray()) {
            throw LoadproofException.invalid(
                    "A batch is a JSON array of OpenLineage events. Send a single one to /api/v1/lineage.");
        }
        if (events.size() > MOST_EVENTS) {
            throw LoadproofException.invalid("The batch has more than 10,000 events. Send fewer at once.");
        }
        return events.valueStream().map(LineageEvent::new).toList();
    }

    private static JsonNode treeOf(byte[] json) {
        try (JsonParser parser = new FilteringParserDelegate(
                JsonMapper.shared().createParser(json),
                new WantedMembers(),
                TokenFilter.Inclusion.INCLUDE_NON_NULL,
                true)) {
            return requireNonNullElse(JsonMapper.shared().readTree(parser), MissingNode.getInstance());
        } catch (JacksonException e) {
            // The parser's own message would quote the event, which may hold SQL.
            throw LoadproofException.invalid(
                    "The OpenLineage event is not JSON. Check it near byte "
                            + (e.getLocation() == null ? 1 : e.getLocation().getByteOffset() + 1) + ".",
                    e);
        }
    }
}

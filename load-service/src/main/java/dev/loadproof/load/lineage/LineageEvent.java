package dev.loadproof.load.lineage;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.configuration.DatasetNames;
import dev.loadproof.configuration.DatasetNames.Dataset;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.collections4.ListUtils;
import org.apache.commons.lang3.StringUtils;
import tools.jackson.databind.JsonNode;

/** One OpenLineage event, of which only a dozen members matter here. */
public record LineageEvent(JsonNode json) {
    private static final int LONGEST_TEXT = 1000;

    /** So that a note fits into a Kafka record. */
    private static final int OUTPUTS_PER_NOTE = 100;

    /** With structured logs, dbt's tests name themselves as outputs, and its statements are runs of their own. */
    private static final Set<String> DBT_JOBS_THAT_WRITE = Set.of("MODEL", "SNAPSHOT", "SEED");

    /** None for an event that is about no load. Throws for one that is not OpenLineage. */
    public List<RunNote> notes() {
        if (Stream.of("run", "job", "dataset")
                .noneMatch(member -> json.path(member).isObject())) {
            throw LoadproofException.invalid(
                    "This is no OpenLineage event: it has no \"run\", \"job\" or \"dataset\". Send one JSON object to /api/v1/lineage, or an array of them to /api/v1/lineage/batch.");
        }
        if (!json.hasNonNull("run")
                || DatasetNames.PRODUCER.equals(json.path("producer").asString(""))
                || !mayWrite()) {
            return List.of();
        }
        // ABORT is what dbt sends for a model that it has skipped.
        boolean isFinished = json.path("eventType").asString("").matches("(?i)COMPLETE|FAIL");
        RunNote note = new RunNote(
                required(json, "/run/runId", "The event"),
                StringUtils.truncate(json.at("/job/name").asString(""), LONGEST_TEXT),
                isFinished,
                text(json, "/run/facets/dbt_run/invocation_id").orElse(null),
                text(json, "/run/facets/nominalTime/nominalStartTime")
                        .map(LineageEvent::inUtc)
                        .orElse(null),
                text(json, "/run/facets/externalQuery/externalQueryId").orElse(null),
                text(json, "/eventTime").orElse(null),
                outputs());
        if (note.outputs().isEmpty()) {
            return isFinished || note.batchId() != null ? List.of(note) : List.of();
        }
        return ListUtils.partition(note.outputs(), OUTPUTS_PER_NOTE).stream()
                .map(note::with)
                .toList();
    }

    private boolean mayWrite() {
        JsonNode facet = json.at("/job/facets/jobType");
        String type = facet.path("jobType").asString("").toUpperCase(Locale.ROOT);
        boolean isTypedByDbt = facet.path("integration").asString("").equalsIgnoreCase("DBT") && !type.isEmpty();
        return isTypedByDbt ? DBT_JOBS_THAT_WRITE.contains(type) : !type.equals("TEST");
    }

    private List<RunNote.Output> outputs() {
        if (json.hasNonNull("outputs") && !json.path("outputs").isArray()) {
            throw LoadproofException.invalid("The event's \"outputs\" must be a list of datasets.");
        }
        return json.path("outputs")
                .valueStream()
                .map(output -> new RunNote.Output(
                        Stream.concat(
                                        Stream.of(output),
                                        output.at("/facets/symlinks/identifiers")
                                                .valueStream())
                                .map(named -> new Dataset(
                                        required(named, "/namespace", "An output"),
                                        required(named, "/name", "An output")))
                                .toList(),
                        text(output, "/facets/lifecycleStateChange/lifecycleStateChange")
                                .map(change -> change.equalsIgnoreCase("DROP")
                                        ? RunNote.Change.DROPPED
                                        : RunNote.Change.WRITTEN)
                                .orElse(RunNote.Change.UNSTATED)))
                .toList();
    }

    /** Airflow and Spark write one instant differently, and twins must have the same batch id. */
    private static String inUtc(String time) {
        try {
            return OffsetDateTime.parse(time).toInstant().toString();
        } catch (DateTimeParseException withoutOffset) {
            return time;
        }
    }

    private static Optional<String> text(JsonNode parent, String pointer) {
        String text = parent.at(pointer).asString("");
        if (text.length() > LONGEST_TEXT) {
            throw LoadproofException.invalid(
                    "The event's " + dotted(pointer) + " is longer than 1,000 characters. Shorten it.");
        }
        return text.isBlank() ? Optional.empty() : Optional.of(text);
    }

    private static String required(JsonNode parent, String pointer, String owner) {
        return text(parent, pointer)
                .orElseThrow(() -> LoadproofException.invalid(
                        owner + " has no " + dotted(pointer) + ", which OpenLineage requires."));
    }

    private static String dotted(String pointer) {
        return "\"" + pointer.substring(1).replace('/', '.') + "\"";
    }
}

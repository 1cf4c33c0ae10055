package dev.loadproof.platform.kafka;

import static java.util.stream.Collectors.joining;

import dev.loadproof.model.Ids;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.specific.SpecificRecord;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs what a service has published, by run. It prints ids and names only, never a field that could hold a value. */
final class EventLog {
    private static final Logger LOG = LoggerFactory.getLogger(EventLog.class);
    private static final List<String> FIELDS = List.of("comparisonId", "loadId", "table", "target", "verdict", "state");
    /** A sweep publishes thousands of events at once. */
    private static final int MOST_LISTED = 50;

    private EventLog() {}

    static void sent(List<? extends SpecificRecord> events) {
        Map<String, List<GenericRecord>> byRunAndTopic = new LinkedHashMap<>();
        for (SpecificRecord event : events) {
            GenericRecord record = (GenericRecord) event;
            runOf(record)
                    .ifPresent(run -> byRunAndTopic
                            .computeIfAbsent(
                                    "run=" + run + " event=" + event.getSchema().getName(), key -> new ArrayList<>())
                            .add(record));
        }
        byRunAndTopic.forEach((heading, records) -> {
            if (records.size() > MOST_LISTED) {
                LOG.info("{} count={}", heading, records.size());
            } else {
                records.forEach(record -> LOG.info("{}{}", heading, fieldsOf(record)));
            }
        });
    }

    private static Optional<String> runOf(GenericRecord event) {
        return text(event, "runId")
                .or(() -> text(event, "loadId")
                        .flatMap(load -> text(event, "table").map(table -> Ids.runOfLoad(load, table))));
    }

    private static String fieldsOf(GenericRecord event) {
        return FIELDS.stream()
                .flatMap(field -> text(event, field).map(value -> " " + field + "=" + value).stream())
                .collect(joining());
    }

    private static Optional<String> text(GenericRecord event, String field) {
        return event.hasField(field) && event.get(field) instanceof String text ? Optional.of(text) : Optional.empty();
    }
}

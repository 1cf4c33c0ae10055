package dev.loadproof.schemas;

import dev.loadproof.schemas.events.MismatchExplained;
import dev.loadproof.schemas.events.TableLoaded;
import dev.loadproof.schemas.events.TableMatched;
import dev.loadproof.schemas.events.TableMismatched;
import dev.loadproof.schemas.events.ValidationFailed;
import dev.loadproof.schemas.events.internal.ComparisonNoted;
import dev.loadproof.schemas.events.internal.ComparisonRequested;
import dev.loadproof.schemas.events.internal.CoordinatorState;
import dev.loadproof.schemas.events.internal.DifferencesFound;
import dev.loadproof.schemas.events.internal.EstimateMade;
import dev.loadproof.schemas.events.internal.EstimateRequested;
import dev.loadproof.schemas.events.internal.LineageNoted;
import dev.loadproof.schemas.events.internal.LoadRequested;
import dev.loadproof.schemas.events.internal.LoadStatusChanged;
import dev.loadproof.schemas.events.internal.PlanRequested;
import dev.loadproof.schemas.events.internal.PollNoted;
import dev.loadproof.schemas.events.internal.RepairRequested;
import dev.loadproof.schemas.events.internal.RepairWritten;
import dev.loadproof.schemas.events.internal.RunControlled;
import dev.loadproof.schemas.events.internal.RunPlanned;
import dev.loadproof.schemas.events.internal.RunRequested;
import dev.loadproof.schemas.events.internal.Signal;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.avro.Schema;
import org.apache.avro.specific.SpecificRecord;

/** Every Kafka topic that holds events, with the one record type that it holds. */
public enum Topic {
    TABLE_LOADED(TableLoaded.getClassSchema(), "table"),
    TABLE_MATCHED(TableMatched.getClassSchema(), "target"),
    TABLE_MISMATCHED(TableMismatched.getClassSchema(), "target"),
    MISMATCH_EXPLAINED(MismatchExplained.getClassSchema(), "target"),
    VALIDATION_FAILED(ValidationFailed.getClassSchema(), "target"),
    LOAD_REQUESTED(LoadRequested.getClassSchema(), "table"),
    LOAD_STATUS(LoadStatusChanged.getClassSchema(), "loadId"),
    LINEAGE_NOTED(LineageNoted.getClassSchema(), "lineageRunId"),
    RUN_REQUESTED(RunRequested.getClassSchema(), "runId"),
    PLAN_REQUESTED(PlanRequested.getClassSchema(), "runId"),
    RUN_CONTROLLED(RunControlled.getClassSchema(), "key"),
    POLL_NOTED(PollNoted.getClassSchema(), "key"),
    SIGNAL(Signal.getClassSchema(), "key"),
    COORDINATOR_STATE(CoordinatorState.getClassSchema(), "key"),
    COMPARISON_NOTED(ComparisonNoted.getClassSchema(), "comparisonId"),
    RUN_PLANNED(RunPlanned.getClassSchema(), "runId"),
    COMPARISON_REQUESTED(ComparisonRequested.getClassSchema(), "target"),
    ESTIMATE_REQUESTED(EstimateRequested.getClassSchema(), "estimateId"),
    ESTIMATE_MADE(EstimateMade.getClassSchema(), "estimateId"),
    REPAIR_REQUESTED(RepairRequested.getClassSchema(), "repairId"),
    REPAIR_WRITTEN(RepairWritten.getClassSchema(), "repairId"),
    DIFFERENCES(DifferencesFound.getClassSchema(), "comparisonId");

    @SuppressWarnings("ImmutableEnumChecker") // Nothing changes a generated schema.
    private final Schema schema;

    private final String keyField;

    Topic(Schema schema, String keyField) {
        this.schema = schema;
        this.keyField = keyField;
    }

    public static Topic of(SpecificRecord event) {
        for (Topic topic : values()) {
            if (topic.schema.getFullName().equals(event.getSchema().getFullName())) {
                return topic;
            }
        }
        throw new IllegalArgumentException(event.getSchema().getFullName() + " has no topic");
    }

    /** The topic that a Kafka topic name stands for, whatever its prefix. */
    public static Optional<Topic> named(String name) {
        return Arrays.stream(values())
                .filter(topic -> name.endsWith(topic.nameUnder("")))
                .findFirst();
    }

    /** The topic of unreadable records. It holds their original bytes, so it has no schema. */
    public static String deadLettersUnder(String prefix) {
        return prefix + ".dead-letter";
    }

    public String nameUnder(String prefix) {
        return prefix + "." + name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** The settings that the topic must be created with. */
    public Map<String, String> configs() {
        // Only closed segments are compacted, and these topics are read whole at every start.
        return this == RUN_CONTROLLED || this == POLL_NOTED || this == COORDINATOR_STATE
                ? Map.of("cleanup.policy", "compact", "segment.bytes", "52428800")
                : Map.of();
    }

    public Schema schema() {
        return schema;
    }

    /** The Kafka key, which keeps the events of one table in order however its name is cased or quoted. */
    public String keyOf(SpecificRecord event) {
        return event.get(schema.getField(keyField).pos())
                .toString()
                .replace("\"", "")
                .toLowerCase(Locale.ROOT);
    }
}

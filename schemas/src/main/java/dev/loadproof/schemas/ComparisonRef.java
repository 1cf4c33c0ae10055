package dev.loadproof.schemas;

import dev.loadproof.schemas.events.Scope;
import dev.loadproof.schemas.events.ValidationFailed;
import dev.loadproof.schemas.wire.Models;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.function.Supplier;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificRecord;
import org.apache.avro.specific.SpecificRecordBase;
import org.jspecify.annotations.Nullable;

/** Which comparison an event is about: the fields that requests and outcomes share. */
public record ComparisonRef(
        String comparisonId,
        String runId,
        @Nullable String pair,
        @Nullable String source,
        String target,
        @Nullable String loadId,
        @Nullable String batchId,
        int attempt) {

    static {
        Models.trust();
    }

    public static boolean isCarriedBy(SpecificRecord event) {
        return event.getSchema().getField("attempt") != null
                && event.getSchema().getField("target") != null;
    }

    public static ComparisonRef of(GenericRecord event) {
        return new ComparisonRef(
                (String) event.get("comparisonId"),
                (String) event.get("runId"),
                (String) event.get("pair"),
                (String) event.get("source"),
                (String) event.get("target"),
                (String) event.get("loadId"),
                (String) event.get("batchId"),
                (Integer) event.get("attempt"));
    }

    /** A new event about this subject, whose other fields have their defaults. */
    public <T extends SpecificRecordBase> T newEvent(Supplier<T> constructor) {
        T event = constructor.get();
        for (Schema.Field field : event.getSchema().getFields()) {
            if (field.hasDefaultValue()) {
                event.put(field.pos(), event.getSpecificData().getDefaultValue(field));
            }
        }
        stamp(event);
        return event;
    }

    /** A new outcome about this subject that covers the whole table until its scope is set. */
    public <T extends SpecificRecordBase> T newOutcome(Supplier<T> constructor, Instant readAt) {
        T outcome = newEvent(constructor);
        outcome.put("readAt", readAt.truncatedTo(ChronoUnit.MICROS));
        outcome.put("scope", Scope.newBuilder().build());
        return outcome;
    }

    /** The outcome for a verdict that is neither match nor mismatch. The reason must hold no cell value. */
    public ValidationFailed failed(Verdict verdict, String reason) {
        ValidationFailed failed = newOutcome(ValidationFailed::new, Instant.now());
        failed.setVerdict(verdict.name());
        failed.setReason(reason);
        return failed;
    }

    /** The outcome of work that broke off. */
    public ValidationFailed brokenOff(boolean wasCancelled, String reason, boolean isOutage) {
        ValidationFailed failed = wasCancelled
                ? failed(Verdict.CANCELLED, "The comparison was cancelled.")
                : failed(Verdict.ERROR, reason);
        failed.setOutage(isOutage && !wasCancelled);
        return failed;
    }
    /** The same event, about this subject. */
    public <T extends SpecificRecord> T adopt(T event) {
        T copy = SpecificData.getForSchema(event.getSchema()).deepCopy(event.getSchema(), event);
        if (isCarriedBy(event)) {
            stamp((GenericRecord) copy);
        } else {
            ((GenericRecord) copy).put("comparisonId", comparisonId);
        }
        return copy;
    }

    private void stamp(GenericRecord event) {
        event.put("comparisonId", comparisonId);
        event.put("runId", runId);
        event.put("pair", pair);
        event.put("source", source);
        event.put("target", target);
        event.put("loadId", loadId);
        event.put("batchId", batchId);
        event.put("attempt", attempt);
    }
}

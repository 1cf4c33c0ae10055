package dev.loadproof.platform.events;

import dev.loadproof.model.ComparisonRef;
import dev.loadproof.schemas.wire.Models;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificRecord;
import org.apache.avro.specific.SpecificRecordBase;

/** The fields that say which comparison an event is about. Requests and outcomes name them alike. */
public final class Refs {
    static {
        Models.trust();
    }

    private Refs() {}

    public static boolean isIn(SpecificRecord event) {
        return event.getSchema().getField("attempt") != null
                && event.getSchema().getField("target") != null;
    }

    public static ComparisonRef of(SpecificRecord event) {
        GenericRecord fields = (GenericRecord) event;
        return new ComparisonRef(
                (String) fields.get("comparisonId"),
                (String) fields.get("runId"),
                (String) fields.get("pair"),
                (String) fields.get("source"),
                (String) fields.get("target"),
                (String) fields.get("loadId"),
                (String) fields.get("batchId"),
                (Integer) fields.get("attempt"));
    }

    /** The same event, about another comparison. */
    public static SpecificRecord copy(SpecificRecord event, ComparisonRef other) {
        return stamped(
                (SpecificRecordBase)
                        SpecificData.getForSchema(event.getSchema()).deepCopy(event.getSchema(), event),
                other);
    }

    static <T extends SpecificRecordBase> T stamped(T event, ComparisonRef ref) {
        event.put("comparisonId", ref.comparisonId());
        event.put("runId", ref.runId());
        event.put("pair", ref.pair());
        event.put("source", ref.source());
        event.put("target", ref.target());
        event.put("loadId", ref.loadId());
        event.put("batchId", ref.batchId());
        event.put("attempt", ref.attempt());
        return event;
    }
}

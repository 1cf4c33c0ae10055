package dev.loadproof.schemas.wire;

import dev.loadproof.schemas.events.TableLoaded;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.avro.Schema;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.util.ClassSecurityValidator;

/** Lets Avro use the generated event classes, which it refuses until their package is trusted. */
public final class Models {
    private static final String EVENTS = TableLoaded.class.getPackageName() + ".";

    static {
        ClassSecurityValidator.setGlobal(ClassSecurityValidator.composite(
                ClassSecurityValidator.getGlobal(), type -> type.getName().startsWith(EVENTS)));
    }

    private static final Map<String, SpecificData> BY_NAME = new ConcurrentHashMap<>();

    private Models() {}

    /** Call this before Avro builds or reads an event. Loading this class does the work. */
    public static void trust() {}

    static SpecificData of(Schema schema) {
        return BY_NAME.computeIfAbsent(schema.getFullName(), name -> SpecificData.getForSchema(schema));
    }
}

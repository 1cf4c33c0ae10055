package dev.loadproof.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.UUID;

/** Ids derive from their causes, so that work done twice lands on the same result. */
public final class Ids {
    private Ids() {}

    public static String random() {
        return UUID.randomUUID().toString();
    }

    public static String derivedFrom(String... causes) {
        StringBuilder text = new StringBuilder();
        for (String cause : causes) {
            text.append(cause.length()).append(':').append(cause);
        }
        return UUID.nameUUIDFromBytes(text.toString().getBytes(UTF_8)).toString();
    }

    /** The run that checks a load. The table counts, since a pipeline may use one load id for all its tables. */
    public static String runOfLoad(String loadId, String table) {
        return derivedFrom("load", loadId, table);
    }

    /** The comparison of a load with its own files. */
    public static String proofOfLoad(String loadId, String table) {
        return derivedFrom("files", runOfLoad(loadId, table));
    }
}

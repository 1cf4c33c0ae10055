package dev.loadproof.schemas.wire;

import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** The schema registry could not be reached, or refused a call. */
public final class RegistryException extends KafkaException {
    private static final long serialVersionUID = 1L;

    private final int errorCode;

    RegistryException(String message, int errorCode, @Nullable Throwable cause) {
        super(message, cause);
        this.errorCode = errorCode;
    }

    /** True when the registry itself says that it has no such schema. A proxy's 404 does not count. */
    public boolean isUnknownSchema() {
        return errorCode == 40403;
    }

    boolean isUnknownSubject() {
        return errorCode == 40401;
    }

    /** Whether the registry has judged the call, so that its other nodes would say the same. */
    boolean isRefusal() {
        return String.valueOf(errorCode).startsWith("4");
    }
}

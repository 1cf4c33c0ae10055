package dev.loadproof.configuration;

import java.net.URI;
import org.jspecify.annotations.Nullable;

/** A server that the outbox delivers to. Its URL is a secret, so {@code toString} names it otherwise. */
public sealed interface ReceiverSettings permits AlertSettings, LineageSettings.ReportTo {
    /** What its queue goes by. */
    String id();

    URI url();

    /** The value of that header. */
    @Nullable
    String authorization();
}

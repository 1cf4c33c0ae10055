package dev.loadproof.platform.events;

import java.util.List;
import org.apache.avro.specific.SpecificRecord;

/** Where a stage sends its events. */
@FunctionalInterface
public interface EventSink {
    /** Returns once every event is safely delivered, so that one call's events precede the next call's. */
    void send(List<? extends SpecificRecord> events);

    default void send(SpecificRecord event) {
        send(List.of(event));
    }
}

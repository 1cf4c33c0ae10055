package dev.loadproof.platform.kafka;

import java.util.List;
import org.apache.avro.specific.SpecificRecord;

/**
 * An event from a topic.
 *
 * @param origin the record's place and time, which a redelivery shares and no other record does
 */
public record Received(SpecificRecord event, String origin) {

    public static <T> List<T> all(Class<T> type, List<Received> batch) {
        return batch.stream().map(Received::event).map(type::cast).toList();
    }
}

package dev.loadproof.platform.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.loadproof.schemas.Topic;
import dev.loadproof.schemas.events.internal.CoordinatorState;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.errors.SerializationException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the topic coordinator-state, where version 0.1.0 kept what is now in the coordinator's store. */
final class ReleasedStates {

    private static final Logger LOG = LoggerFactory.getLogger(ReleasedStates.class);

    /** A former owner of a partition may have written late, so the last record of a key is not always its newest state. */
    private static final Comparator<CoordinatorState> BY_AGE =
            Comparator.comparingLong(CoordinatorState::getNewestSignal).thenComparingLong(CoordinatorState::getOffset);

    private ReleasedStates() {}

    static List<CoordinatorState> of(int signalPartition, Cluster cluster, Codec codec) {
        Map<String, CoordinatorState> byKey = new HashMap<>();
        try (var consumer = Consumers.grouplessConsumer(cluster, null)) {
            Consumers.readFromStart(
                    consumer,
                    List.of(cluster.nameOf(Topic.COORDINATOR_STATE)),
                    records -> records.forEach(record -> read(record, codec, byKey)));
        }
        return byKey.values().stream()
                .filter(state -> state.getPartition() == signalPartition)
                .toList();
    }

    private static void read(Delivery record, Codec codec, Map<String, CoordinatorState> byKey) {
        String key = new String(requireNonNullElse(record.key(), new byte[0]), UTF_8);
        if (record.value() == null) {
            byKey.remove(key);
            return;
        }
        try {
            byKey.merge(
                    key,
                    (CoordinatorState) codec.decode(record.topic(), record.value()),
                    (known, later) -> BY_AGE.compare(later, known) >= 0 ? later : known);
        } catch (SerializationException e) {
            LOG.warn(
                    "Offset {} of {}-{} is unreadable and is not carried over: {}",
                    record.offset(),
                    record.topic(),
                    record.partition(),
                    e.getMessage());
        }
    }
}

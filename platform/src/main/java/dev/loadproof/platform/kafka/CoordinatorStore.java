package dev.loadproof.platform.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.loadproof.schemas.Topic;
import dev.loadproof.schemas.events.internal.CoordinatorState;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The coordinator's states for the partitions that this instance owns, kept on a compacted topic. */
final class CoordinatorStore {
    private static final Comparator<CoordinatorState> BY_AGE =
            Comparator.comparingLong(CoordinatorState::getNewestSignal).thenComparingLong(CoordinatorState::getOffset);

    private final Map<String, CoordinatorState> byKey = new HashMap<>();
    private final Set<String> unsaved = new HashSet<>();
    private final KafkaSink sink;

    private CoordinatorStore(KafkaSink sink) {
        this.sink = sink;
    }

    static CoordinatorStore restore(Cluster cluster, Codec codec, KafkaSink sink, Set<Integer> partitions) {
        CoordinatorStore states = new CoordinatorStore(sink);
        try (var consumer = Consumers.grouplessConsumer(cluster, null)) {
            Consumers.readFromStart(
                    consumer,
                    List.of(cluster.nameOf(Topic.COORDINATOR_STATE)),
                    records -> records.forEach(record -> states.read(record, codec)));
        }
        states.byKey.values().removeIf(state -> !partitions.contains(state.getPartition()));
        states.unsaved.retainAll(states.byKey.keySet());
        states.save();
        return states;
    }

    private void read(Delivery record, Codec codec) {
        String key = new String(requireNonNullElse(record.key(), new byte[0]), UTF_8);
        if (record.value() == null) {
            byKey.remove(key);
            return;
        }
        CoordinatorState state = (CoordinatorState) codec.decode(record.topic(), record.value());
        CoordinatorState known = byKey.get(key);
        if (known == null || BY_AGE.compare(state, known) >= 0) {
            byKey.put(key, state);
            unsaved.remove(key);
        } else {
            // Written late by a former owner. The newer state has to follow it, or compaction would keep this one.
            unsaved.add(key);
        }
    }

    /** The state that a signal is to change; empty if it reflects that signal already. */
    Optional<CoordinatorState> advanceTo(String key, Delivery signal) {
        CoordinatorState state = byKey.computeIfAbsent(key, absent -> new CoordinatorState(key, 0, -1L, 0L, null));
        // The time counts too, because offsets start again when a topic is made anew.
        if (signal.offset() <= state.getOffset() && signal.timestamp() <= state.getNewestSignal()) {
            return Optional.empty();
        }
        state.setPartition(signal.partition());
        state.setOffset(signal.offset());
        state.setNewestSignal(Math.max(state.getNewestSignal(), signal.timestamp()));
        unsaved.add(key);
        return Optional.of(state);
    }

    Collection<CoordinatorState> all() {
        return byKey.values();
    }

    void save() {
        Map<Boolean, List<CoordinatorState>> byEmptiness = unsaved.stream()
                .map(key -> requireNonNull(byKey.get(key)))
                .collect(Collectors.partitioningBy(state -> state.getHeld() == null));
        List<CoordinatorState> empty = requireNonNull(byEmptiness.get(true));
        sink.send(requireNonNull(byEmptiness.get(false)));
        sink.delete(empty);
        empty.forEach(state -> byKey.remove(state.getKey()));
        unsaved.clear();
    }
}

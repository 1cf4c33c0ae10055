package dev.loadproof.fingerprint;

import dev.loadproof.fingerprint.twin.PairState;
import dev.loadproof.platform.kafka.CoordinatorIo;
import dev.loadproof.platform.work.FailurePolicy;
import dev.loadproof.schemas.Topic;
import dev.loadproof.schemas.events.internal.Arrival;
import dev.loadproof.schemas.events.internal.CoordinatorState;
import dev.loadproof.schemas.events.internal.Lane;
import dev.loadproof.schemas.events.internal.Scan;
import dev.loadproof.schemas.events.internal.Signal;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.collections4.ListUtils;
import org.apache.kafka.streams.state.KeyValueStore;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One partition's states. Each pending load has an entry of its own, so that none grows with the number of loads. */
final class CoordinatorStore {
    private static final Logger LOG = LoggerFactory.getLogger(CoordinatorStore.class);
    private static final String CARRIED_OVER = "carried-over";
    private static final String WAITING = "waiting";
    private static final String QUEUED = "queued";
    private static final String SERVED = "served";
    private static final String SEEN = "seen";
    private static final String REPORTED = "reported";

    private final KeyValueStore<String, byte[]> store;
    private final CoordinatorIo io;
    private final Map<String, CoordinatorState> awaitingTime = new HashMap<>();

    /** The first to open it takes over what version 0.1.0 left in the topic coordinator-state. */
    CoordinatorStore(KeyValueStore<String, byte[]> store, CoordinatorIo io, int partition) {
        this.store = store;
        this.io = io;
        if (store.get(CARRIED_OVER) == null) {
            io.releasedStates().apply(partition).forEach(this::save);
            store.put(CARRIED_OVER, new byte[1]);
        }
        StateEntries.keysIn(store).forEach(key -> watch(read(key)));
    }

    /** Those with pending loads, work that is set aside, or a schedule. An idle pair costs no time. */
    Collection<CoordinatorState> awaitingTime() {
        return awaitingTime.values();
    }

    private void watch(CoordinatorState state) {
        boolean isIdle = state.getHeld() == null
                || (state.getHeld() instanceof Lane lane && lane.getWaiting().isEmpty() && lane.getScan() == null);
        awaitingTime.compute(state.getKey(), (key, before) -> isIdle ? null : state);
    }

    CoordinatorState read(String key) {
        StateEntries entries = new StateEntries(store, key);
        CoordinatorState empty = new CoordinatorState(key, 0, -1L, 0L, null);
        try {
            return entries.head().map(head -> stateOf(head, entries)).orElse(empty);
        } catch (RuntimeException e) {
            LOG.warn("The coordinator drops its state {}, which it cannot read: {}", key, FailurePolicy.faultIn(e));
            entries.clear();
            return empty;
        }
    }

    private CoordinatorState stateOf(byte[] head, StateEntries entries) {
        CoordinatorState state = (CoordinatorState) io.decode().apply(Topic.COORDINATOR_STATE, head);
        if (state.getHeld() instanceof Lane lane) {
            lane.setWaiting(loadsIn(entries.list(WAITING)));
            lane.setQueued(loadsIn(entries.list(QUEUED)));
            lane.setSeen(digestsIn(entries.list(SEEN)));
            lane.setReported(digestsIn(entries.list(REPORTED)));
            if (lane.getScan() != null) {
                lane.getScan().setServed(loadsIn(entries.list(SERVED)));
            }
        }
        return state;
    }

    void save(CoordinatorState state) {
        StateEntries entries = new StateEntries(store, state.getKey());
        if (state.getHeld() instanceof Lane lane) {
            Scan scan = lane.getScan();
            entries.replace(
                    io.encode()
                            .apply(new CoordinatorState(
                                    state.getKey(),
                                    state.getPartition(),
                                    state.getOffset(),
                                    state.getNewestSignal(),
                                    withoutLists(lane))),
                    Map.of(
                            WAITING, entriesOf(lane.getWaiting()),
                            QUEUED, entriesOf(lane.getQueued()),
                            SERVED, entriesOf(scan == null ? List.of() : scan.getServed()),
                            SEEN, pagesOf(lane.getSeen()),
                            REPORTED, pagesOf(lane.getReported())));
        } else if (state.getHeld() != null) {
            entries.replace(io.encode().apply(state), Map.of());
        } else {
            entries.clear();
        }
        watch(state);
    }

    private static Lane withoutLists(Lane lane) {
        Scan scan = lane.getScan();
        return new Lane(
                List.of(),
                List.of(),
                scan == null
                        ? null
                        : new Scan(
                                List.of(),
                                scan.getPartitions(),
                                scan.getIsPinned(),
                                scan.getOvertakenBy(),
                                scan.getMismatch(),
                                scan.getDueAt(),
                                scan.getRepeats()),
                lane.getOwed(),
                List.of(),
                List.of());
    }

    private List<byte[]> entriesOf(List<Arrival> loads) {
        return loads.stream()
                .map(load -> io.encode().apply(new Signal("", load.getArrivedAt(), load)))
                .toList();
    }

    private List<Arrival> loadsIn(List<byte[]> entries) {
        return entries.stream()
                .map(entry -> (Arrival) ((Signal) io.decode().apply(Topic.SIGNAL, entry)).getBody())
                .toList();
    }

    private static List<byte[]> pagesOf(List<Long> digests) {
        return ListUtils.partition(digests, PairState.FACTS_PER_PAGE).stream()
                .map(page -> {
                    ByteBuffer bytes = ByteBuffer.allocate(page.size() * Long.BYTES);
                    page.forEach(bytes::putLong);
                    return bytes.array();
                })
                .toList();
    }

    private static List<Long> digestsIn(List<byte[]> pages) {
        return pages.stream()
                .map(page -> ByteBuffer.wrap(page).asLongBuffer())
                .flatMap(page -> IntStream.range(0, page.limit()).mapToObj(page::get))
                .toList();
    }
}

package dev.loadproof.platform.kafka;

import static java.util.Objects.requireNonNull;

import dev.loadproof.platform.work.Received;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.kafka.support.Acknowledgment;

/**
 * The records that a stage has taken and not finished. A batch is acknowledged once it and all before it are finished or
 * parked, so that a crash loses nothing and a slow record keeps no offset back.
 */
final class Backlog {
    private static final Duration PARK_AFTER = Duration.ofSeconds(3);

    /** After a restart everything is slow, and the coordinator's deadlines wait only for what is not acknowledged. */
    private static final Duration PARK_OLD_AFTER = Duration.ofSeconds(30);

    /** A larger one might not fit the topic, and keeps its batch unacknowledged. */
    private static final int LARGEST_PARKED = 600_000;

    private static final class Held {
        final Delivery record;
        final Received received;
        final Instant parkAt;

        /** It was in its topic before this instance got the partition, so it may be what killed the last one. */
        volatile boolean isSuspect;

        volatile int openTries;
        volatile int savedTries = -1;
        volatile boolean isParked;
        volatile boolean isGone;

        Held(Delivery record, Received received, boolean isSuspect) {
            this.record = record;
            this.received = received;
            this.isSuspect = isSuspect;
            this.openTries = received.crashes();
            this.parkAt = Instant.now().plus(isSuspect ? PARK_OLD_AFTER : PARK_AFTER);
        }
    }

    private record Batch(List<Held> records, Acknowledgment acknowledgment, BooleanSupplier isOurs) {}

    private final ParkedWork parked;
    private final boolean parks;
    private final Predicate<Delivery> isOwned;

    private final Map<String, Held> held = new ConcurrentHashMap<>();
    private final Queue<Batch> unacknowledged = new ConcurrentLinkedQueue<>();
    private final Queue<Held> finished = new ConcurrentLinkedQueue<>();
    private final AtomicLong bytes = new AtomicLong();
    private Instant nextParking = Instant.EPOCH;

    Backlog(ParkedWork parked, boolean parks, Predicate<Delivery> isOwned) {
        this.isOwned = isOwned;
        this.parked = parked;
        this.parks = parks;
    }

    boolean holds(Delivery record) {
        return held.containsKey(record.origin());
    }

    boolean holdsOthersWork() {
        return held.values().stream().anyMatch(one -> !isOwned.test(one.record));
    }

    /** {@code saved} is what the topic of parked work says of the record. */
    void add(Delivery record, Received received, boolean isSuspect, ParkedWork.@Nullable Entry saved) {
        Held added = new Held(record, received, isSuspect);
        if (saved != null) {
            added.savedTries = saved.openTries();
            added.isParked = saved.record().value() != null;
        }
        held.put(record.origin(), added);
        bytes.addAndGet(record.size());
    }

    void acknowledgeLater(List<Delivery> records, Acknowledgment acknowledgment, BooleanSupplier isOurs) {
        unacknowledged.add(new Batch(
                records.stream()
                        .flatMap(record -> Stream.ofNullable(held.get(record.origin())))
                        .toList(),
                acknowledgment,
                isOurs));
    }

    Delivery recordOf(Received received) {
        return heldOf(received).record;
    }

    private Held heldOf(Received received) {
        return requireNonNull(held.get(received.origin()));
    }

    /** Runs the work so that, if a suspect among its events kills the process, the next one knows. */
    void witness(List<Received> batch, Runnable work) {
        List<Held> suspects =
                batch.stream().map(this::heldOf).filter(one -> one.isSuspect).toList();
        try {
            suspects.forEach(one -> one.openTries = one.received.crashes() + 1);
            save(suspects, false);
            work.run();
        } finally {
            suspects.forEach(one -> {
                one.openTries = 0;
                one.isSuspect = false;
            });
        }
    }

    private void save(List<Held> records, boolean toPark) {
        Predicate<Held> withBytes = one -> toPark || one.isParked || (parks && one.record.size() <= LARGEST_PARKED);
        List<ParkedWork.Entry> entries = records.stream()
                .map(one -> new ParkedWork.Entry(
                        withBytes.test(one) ? one.record : one.record.withoutValue(), one.openTries))
                .toList();
        // Noted first, since a send that fails may have arrived all the same.
        records.forEach(one -> one.savedTries = Integer.MAX_VALUE);
        parked.save(entries);
        IntStream.range(0, entries.size())
                .forEach(i -> records.get(i).savedTries = entries.get(i).openTries());
    }

    void finish(List<Received> events) {
        events.forEach(received -> finished.add(heldOf(received)));
    }

    /** For an event that has passed to another instance. */
    void forget(Received received) {
        remove(heldOf(received));
    }

    private void remove(Held one) {
        one.isGone = true;
        held.remove(one.record.origin());
        bytes.addAndGet(-one.record.size());
    }

    /** Brings Kafka up to date. After an outage it can be called again. At the end everything unfinished is parked. */
    void settle(Instant now, boolean isEnd) {
        List<Held> done = List.copyOf(finished);
        parked.remove(done.stream()
                .filter(one -> one.savedTries >= 0)
                .map(one -> one.record)
                .toList());
        done.forEach(one -> remove(finished.remove()));
        if (isEnd || now.isAfter(nextParking)) {
            park(now, isEnd);
            nextParking = now.plusMillis(250);
        }
        while (!unacknowledged.isEmpty()
                && unacknowledged.element().records.stream()
                        .allMatch(one -> one.isGone || one.isParked || !isOwned.test(one.record))) {
            Batch batch = unacknowledged.remove();
            if (batch.isOurs.getAsBoolean()) {
                batch.acknowledgment.acknowledge();
            }
        }
    }

    private void park(Instant now, boolean isEnd) {
        List<Held> slow = !parks
                ? List.of()
                : held.values().stream()
                        .filter(one -> !one.isParked && isOwned.test(one.record) && one.record.size() <= LARGEST_PARKED)
                        .filter(one -> isEnd
                                || now.isAfter(one.parkAt)
                                || one.received.obstacle().isPresent())
                        .toList();
        if (isEnd) {
            // An orderly stop is no crash.
            held.values().forEach(one -> one.openTries = Math.min(one.openTries, one.received.crashes()));
        }
        save(slow, true);
        slow.forEach(one -> one.isParked = true);
        save(
                held.values().stream()
                        .filter(one -> one.savedTries > one.openTries)
                        .toList(),
                false);
    }

    boolean isEmpty() {
        return held.isEmpty() && unacknowledged.isEmpty();
    }

    long parkedCount() {
        return held.values().stream().filter(one -> one.isParked).count();
    }

    long bytes() {
        return bytes.get();
    }
}

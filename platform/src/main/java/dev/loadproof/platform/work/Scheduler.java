package dev.loadproof.platform.work;

import static java.util.Objects.requireNonNull;

import dev.loadproof.model.Pace;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Decides which of a stage's events run when, so that slow or failing work holds up only what must come after it. */
public final class Scheduler {
    /** An event that has failed or been running for long. */
    public record Stuck(String queue, String work, String reason, long seconds) {}

    private record Job(Received received, Placement placement, long number) {
        long weight() {
            return placement.rows() + ROWS_PER_EVENT;
        }

        boolean mayShareABatch() {
            return received.crashes() == 0 && !placement.isAlone();
        }
    }

    private record Run(WorkQueue queue, List<Job> jobs, Instant since) {}

    private record Delayed(Job job, Instant until) {}

    /** What an event costs beyond its rows, counted in rows. */
    private static final long ROWS_PER_EVENT = 1000;

    private static final long MOST_ROWS_PER_BATCH = 10_000_000;

    /** How many slow batches of a queue may give up their turns. Each may hold a connection. */
    private static final int MOST_SLOW = 3;

    private static final Duration STUCK_AFTER = Duration.ofSeconds(5);

    private static final class Group {
        final Queue<Job> jobs = new PriorityQueue<>(
                Comparator.comparingLong(Job::weight).reversed().thenComparingLong(Job::number));
        long weight;
    }

    private final Executor threads;
    private final Consumer<List<Received>> work;
    private final Consumer<List<Received>> whenGone;
    private final boolean retriesApart;
    private final Map<WorkQueue, Map<String, Group>> ready = new HashMap<>();
    private final Map<String, Deque<Job>> inOrder = new HashMap<>();
    private final Queue<Delayed> delayed = new PriorityQueue<>(Comparator.comparing(Delayed::until));
    private final List<Run> running = new ArrayList<>();
    private long added;
    private boolean isStopped;

    /**
     * @param work must not throw
     * @param whenGone hears of the events that are finished
     * @param retriesApart whether further tries run beside the first ones
     */
    public Scheduler(
            Executor threads, Consumer<List<Received>> work, Consumer<List<Received>> whenGone, boolean retriesApart) {
        this.threads = threads;
        this.work = work;
        this.whenGone = whenGone;
        this.retriesApart = retriesApart;
    }

    /** It starts at the next {@link #advance}, so that events which come together can share a batch. */
    public synchronized void add(Received received, Placement placement) {
        Job job = new Job(received, placement, added++);
        if (placement.order() != null) {
            Deque<Job> line = inOrder.computeIfAbsent(placement.order(), first -> new ArrayDeque<>());
            line.add(job);
            if (line.size() > 1) {
                return;
            }
        }
        makeReady(job, placement.queue());
    }

    private void makeReady(Job job, WorkQueue queue) {
        Group group = ready.computeIfAbsent(queue, first -> new LinkedHashMap<>())
                .computeIfAbsent(job.placement.group(), first -> new Group());
        group.jobs.add(job);
        group.weight += job.weight();
    }

    /** Starts whatever has its turn by now. */
    public synchronized void advance(Instant now) {
        while (!delayed.isEmpty() && !delayed.element().until.isAfter(now)) {
            Job job = delayed.remove().job;
            makeReady(job, retriesApart ? job.placement.queue().forRetries() : job.placement.queue());
        }
        ready.forEach((queue, groups) -> {
            while (!isStopped && !groups.isEmpty()) {
                Pace pace = queue.pace()
                        .apply(groups.values()
                                .iterator()
                                .next()
                                .jobs
                                .element()
                                .placement
                                .rows());
                if (busyIn(queue, now) >= pace.atOnce()) {
                    break;
                }
                Run run = new Run(queue, nextBatch(pace, groups), now);
                running.add(run);
                threads.execute(() -> carryOut(run));
            }
        });
        ready.values().removeIf(Map::isEmpty);
    }

    private long busyIn(WorkQueue queue, Instant now) {
        List<Run> own = running.stream().filter(run -> run.queue.equals(queue)).toList();
        Duration slowAfter = queue.slowAfter();
        long slow = slowAfter == null
                ? 0
                : own.stream()
                        .filter(run -> !run.since.plus(slowAfter).isAfter(now))
                        .count();
        return own.size() - Math.min(slow, MOST_SLOW);
    }

    /** Batches are of about equal weight, so that none is left running long after the others. */
    private static List<Job> nextBatch(Pace pace, Map<String, Group> groups) {
        String name = groups.keySet().iterator().next();
        Group group = requireNonNull(groups.remove(name));
        long room = Math.min(
                MOST_ROWS_PER_BATCH, Math.max(group.weight / pace.atOnce(), pace.leastSmallPairs() * ROWS_PER_EVENT));
        List<Job> batch = new ArrayList<>();
        do {
            batch.add(group.jobs.remove());
            room -= batch.get(batch.size() - 1).weight();
        } while (room > 0
                && batch.size() < pace.pairsPerBatch()
                && !group.jobs.isEmpty()
                && batch.get(0).mayShareABatch()
                && group.jobs.element().mayShareABatch());
        if (!group.jobs.isEmpty()) {
            groups.put(name, group);
        }
        return batch;
    }

    private void carryOut(Run run) {
        work.accept(run.jobs.stream().map(Job::received).toList());
        List<Received> finished = new ArrayList<>();
        synchronized (this) {
            running.remove(run);
            for (Job job : run.jobs) {
                job.received.nextTry().ifPresentOrElse(time -> delayed.add(new Delayed(job, time)), () -> {
                    finished.add(job.received);
                    letNextGo(job);
                });
            }
            advance(Instant.now());
        }
        whenGone.accept(finished);
    }

    private void letNextGo(Job job) {
        Deque<Job> line = inOrder.get(job.placement.order());
        if (line != null) {
            line.remove();
            if (line.isEmpty()) {
                inOrder.remove(job.placement.order());
            } else {
                makeReady(line.element(), line.element().placement.queue());
            }
        }
    }

    /** Takes out those of the unwanted events that are not running, and returns them. */
    public synchronized List<Received> withdraw(Predicate<Received> unwanted) {
        List<Job> behind = new ArrayList<>();
        List<Job> first = new ArrayList<>();
        for (Deque<Job> line : inOrder.values()) {
            Job head = line.element();
            line.removeIf(job -> job.number != head.number && unwanted.test(job.received) && behind.add(job));
        }
        delayed.removeIf(waiting -> unwanted.test(waiting.job.received) && first.add(waiting.job));
        for (Map<String, Group> groups : ready.values()) {
            groups.values().forEach(group -> group.jobs.removeIf(job -> unwanted.test(job.received) && first.add(job)));
            groups.values().removeIf(group -> group.jobs.isEmpty());
        }
        first.forEach(this::letNextGo);
        return Stream.concat(first.stream(), behind.stream()).map(Job::received).toList();
    }

    /** The longest first. */
    public synchronized List<Stuck> stuck(Instant now, int most) {
        return Stream.concat(
                        running.stream()
                                .flatMap(run -> run.jobs.stream()
                                        .filter(job -> job.received.obstacle().isPresent()
                                                || !run.since.plus(STUCK_AFTER).isAfter(now))),
                        delayed.stream().map(Delayed::job))
                .map(job -> new Stuck(
                        job.placement.queue().name(),
                        job.placement.title(),
                        job.received.obstacle().orElse("It is still running."),
                        job.received.lastedAt(now).toSeconds()))
                .sorted(Comparator.comparingLong(Stuck::seconds).reversed())
                .limit(most)
                .toList();
    }

    /** Starts nothing more. */
    public synchronized void stop() {
        isStopped = true;
    }
}

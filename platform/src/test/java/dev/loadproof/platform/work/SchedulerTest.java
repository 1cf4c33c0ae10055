package dev.loadproof.platform.work;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.model.Pace;
import dev.loadproof.schemas.events.TableLoaded;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SchedulerTest {
    private static final WorkQueue HERE = new WorkQueue("here", 1, 1, Duration.ofHours(1));
    private static final WorkQueue THERE = new WorkQueue("there", 1, 1, null);

    private final Deque<Runnable> started = new ArrayDeque<>();
    private final List<String> handled = new ArrayList<>();
    private final List<String> finished = new ArrayList<>();
    private final Set<String> down = new HashSet<>();
    private final Scheduler scheduler = new Scheduler(
            started::add, this::handle, events -> events.forEach(received -> finished.add(received.origin())), true);

    private void handle(List<Received> batch) {
        handled.add(batch.stream().map(Received::origin).collect(joining("+")));
        for (Received received : batch) {
            received.beginTry(Instant.now());
            if (down.contains(received.origin())) {
                received.retryWithin(Duration.ofDays(1), "It is down.");
            }
        }
    }

    private void add(String name, WorkQueue queue, String group, long rows, String order) {
        scheduler.add(
                new Received(new TableLoaded(), name, name.startsWith("suspect") ? 1 : 0),
                new Placement(queue, name, group, rows, order));
    }

    private void advanceBy(int hours) {
        scheduler.advance(Instant.now().plus(Duration.ofHours(hours)));
    }

    private void runAll() {
        while (!started.isEmpty()) {
            started.remove().run();
        }
    }

    @Test
    void aQueueThatIsFullHoldsUpNoOther() {
        Stream.of("a", "b").forEach(name -> add(name, THERE, "", 0, null));
        advanceBy(0);
        Runnable hanging = started.remove();
        add("c", HERE, "", 0, null);
        advanceBy(9);
        runAll();
        assertThat(finished).containsExactly("c");
        hanging.run();
        runAll();
        assertThat(finished).containsExactly("c", "a", "b");
    }

    @Test
    void slowWorkGivesUpItsTurnButOnlySoOften() {
        IntStream.range(0, 9).forEach(i -> add("t" + i, HERE, "", 0, null));
        advanceBy(0);
        assertThat(started).hasSize(1);
        IntStream.rangeClosed(1, 9).forEach(i -> advanceBy(2 * i));
        assertThat(started).hasSize(4);
    }

    @Test
    void aTablesLoadsKeepTheirOrderThroughAnOutageWhileOthersPass() {
        down.add("first");
        add("first", HERE, "", 0, "table");
        add("second", HERE, "", 0, "table");
        add("other", HERE, "", 0, "other table");
        advanceBy(0);
        runAll();
        assertThat(finished).containsExactly("other");
        assertThat(scheduler.stuck(Instant.now().plusSeconds(60), 5))
                .singleElement()
                .satisfies(stuck -> {
                    assertThat(List.of(stuck.work(), stuck.reason())).containsExactly("first", "It is down.");
                    assertThat(stuck.seconds()).isGreaterThanOrEqualTo(60);
                });
        down.clear();
        advanceBy(1);
        runAll();
        assertThat(finished).containsExactly("other", "first", "second");
    }

    @Test
    void runsTakeTurnsAndALargeTableGoesFirstAndAlone() {
        WorkQueue batched = new WorkQueue("runs", 1, 2, null);
        Stream.of("a", "b", "c", "d").forEach(name -> add(name, batched, "sweep", 1, null));
        add("large", batched, "sweep", 1_000_000_000, null);
        add("x", batched, "another run", 1, null);
        advanceBy(0);
        runAll();
        assertThat(handled).containsExactly("large", "x", "a+b", "c+d");
    }

    @Test
    void aQueueTakesThePaceOfTheMomentAndKeepsSmallWorkTogether() {
        AtomicReference<Pace> pace = new AtomicReference<>(new Pace(1, 2));
        Stream.of("a", "b", "c", "d", "e")
                .forEach(name -> add(name, new WorkQueue("far", rows -> pace.get(), null), "", 0, null));
        scheduler.add(
                new Received(new TableLoaded(), "alone", 0),
                new Placement(new WorkQueue("far", rows -> pace.get(), null), "alone", "", 0, null, true));
        advanceBy(0);
        assertThat(started).hasSize(1);
        pace.set(new Pace(6, 10, 10));
        advanceBy(0);
        assertThat(started).hasSize(3);
        runAll();
        assertThat(handled).containsExactly("a+b", "c+d+e", "alone");
    }

    @Test
    void anEventThatMayHaveKilledTheProcessRunsAlone() {
        Stream.of("a", "b", "suspect", "c").forEach(name -> add(name, WorkQueue.PLAIN, "", 0, null));
        advanceBy(0);
        runAll();
        assertThat(handled).containsExactly("a+b", "suspect", "c");
    }

    @Test
    void withdrawnWorkNeverRunsAndWhatWaitedBehindItDoes() {
        Stream.of("a", "b", "c").forEach(name -> add(name, HERE, "", 0, "table"));
        assertThat(scheduler.withdraw(received -> !received.origin().equals("c")))
                .hasSize(2);
        advanceBy(0);
        runAll();
        assertThat(finished).containsExactly("c");
    }
}

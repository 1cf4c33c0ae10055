package dev.loadproof.platform.work;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.schemas.events.TableLoaded;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.junit.jupiter.api.Test;

class FailurePolicyTest {
    private final List<String> done = new ArrayList<>();
    private final Map<String, String> givenUp = new HashMap<>();
    private final Map<String, Throwable> faults = new HashMap<>();
    private final FailurePolicy policy = new FailurePolicy("test", this::handle, (received, failure) -> {
        raiseFor("giving up");
        givenUp.put(received.origin(), failure.message());
    });

    private void handle(List<Received> batch) {
        batch.forEach(received -> raiseFor(received.origin()));
        batch.forEach(received -> done.add(received.origin()));
    }

    private void raiseFor(String name) {
        if (faults.containsKey(name)) {
            throw ExceptionUtils.asRuntimeException(faults.get(name));
        }
    }

    private List<Received> run(int crashes, String... names) {
        List<Received> batch = Stream.of(names)
                .map(name -> new Received(new TableLoaded(), name, crashes))
                .toList();
        policy.run(batch);
        return batch;
    }

    @Test
    void aFailureThatIsNoOutageEndsItsOwnEventAndQuotesNoValue() {
        faults.putAll(Map.of(
                "b",
                new ArithmeticException("a cell"),
                "d",
                new OutOfMemoryError(),
                "e",
                new RecordTooLargeException("too large")));
        assertThat(run(0, "a", "b", "c", "d", "e"))
                .allMatch(received -> received.nextTry().isEmpty());
        assertThat(done).containsExactly("a", "c");
        assertThat(givenUp).containsOnlyKeys("b", "d", "e");
        assertThat(givenUp.get("b")).contains("ArithmeticException").doesNotContain("a cell");
        assertThat(policy.obstacle()).isEmpty();
    }

    @Test
    void anOutageIsTriedAgainAndShowsUntilItEnds() {
        faults.put("a", LoadproofException.unavailable("The store is down.", null));
        List<Received> batch = run(0, "a", "b");
        assertThat(batch).allMatch(received -> received.nextTry().isPresent());
        assertThat(policy.obstacle().orElseThrow())
                .matches("Stage test has been blocked for \\d+ s .*The store is down.");
        faults.clear();
        policy.run(batch);
        assertThat(done).containsExactly("a", "b");
        assertThat(givenUp).isEmpty();
        assertThat(policy.obstacle()).isEmpty();
    }

    @Test
    void anEventIsKeptWhileItsVerdictCannotBeSent() {
        faults.putAll(Map.of("a", new IllegalStateException(), "giving up", new KafkaException("No broker")));
        assertThat(run(0, "a").get(0).nextTry()).isPresent();
    }

    @Test
    void anEventThatKeepsKillingTheProcessIsSetAsideUntried() {
        run(FailurePolicy.MOST_CRASHES - 1, "lucky");
        run(FailurePolicy.MOST_CRASHES, "deadly");
        assertThat(done).containsExactly("lucky");
        assertThat(givenUp.get("deadly")).contains("died 3 times");
    }

    @Test
    void pausesGrowWithTheOutageAndEndAtTheLimit() {
        Received received = new Received(new TableLoaded(), "a", 0);
        received.beginTry(Instant.now().minusSeconds(20));
        Instant before = Instant.now();
        assertThat(received.retryWithin(Duration.ofHours(1), "down")).isTrue();
        assertThat(received.nextTry().orElseThrow()).isAfterOrEqualTo(before.plusSeconds(5));
        assertThat(received.retryWithin(Duration.ofSeconds(20), "down")).isFalse();
    }
}

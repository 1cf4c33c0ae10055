package dev.loadproof.platform.control;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class OutagesTest {
    private static final Instant START = Instant.parse("2026-03-01T06:00:00Z");

    private final Outages outages = new Outages(Duration.ofMinutes(2));

    @Test
    void pausesDoubleUpToHalfAMinuteAndTheLastTryIsAtTheLimit() {
        List<Long> pauses = new ArrayList<>();
        Instant now = START;
        for (Optional<Instant> next = outages.nextTry("work", 1, now);
                next.isPresent();
                next = outages.nextTry("work", 1, now)) {
            pauses.add(Duration.between(now, next.get()).toMillis());
            now = next.get();
        }
        assertThat(pauses).containsExactly(500L, 500L, 1000L, 2000L, 4000L, 8000L, 16_000L, 30_000L, 30_000L, 28_000L);
        assertThat(now).isEqualTo(START.plusSeconds(120));
    }

    @Test
    void otherWorkAndALaterAttemptHaveTheirOwnTime() {
        Instant late = START.plusSeconds(120);
        assertThat(outages.nextTry("work", 1, START)).isPresent();
        assertThat(outages.nextTry("work", 1, late)).isEmpty();
        assertThat(outages.nextTry("work", 2, late)).contains(late.plusMillis(500));
        assertThat(outages.nextTry("other", 1, late)).contains(late.plusMillis(500));
    }

    @Test
    void aLimitOfZeroTriesNothingAgain() {
        assertThat(new Outages(Duration.ZERO).nextTry("work", 1, START)).isEmpty();
    }
}

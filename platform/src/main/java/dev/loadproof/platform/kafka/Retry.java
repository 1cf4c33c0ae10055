package dev.loadproof.platform.kafka;

import dev.failsafe.Call;
import dev.failsafe.Failsafe;
import dev.failsafe.RetryPolicy;
import dev.loadproof.platform.work.FailurePolicy;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Repeats a step, with growing pauses and no limit, and remembers what stands in its way. */
final class Retry {
    private static final Logger LOG = LoggerFactory.getLogger(Retry.class);

    private final String activity;
    /** It retries after an Error too: were the thread to die, the stage would stop and still look healthy. */
    private final RetryPolicy<Void> policy = RetryPolicy.<Void>builder()
            .handle(Throwable.class)
            .withMaxRetries(-1)
            .withBackoff(Duration.ofMillis(100), Duration.ofSeconds(10))
            .onFailedAttempt(attempt -> report(attempt.getLastException()))
            .build();

    private volatile boolean givenUp;
    private volatile @Nullable Call<Void> current;
    private volatile @Nullable String obstacle;

    Retry(String activity) {
        this.activity = activity;
    }

    /** False if told to give up first, or interrupted. */
    boolean untilDone(Runnable step) {
        Call<Void> call = Failsafe.with(policy).newCall(context -> {
            step.run();
        });
        current = call;
        if (givenUp) {
            return false;
        }
        try {
            call.execute();
        } catch (RuntimeException | Error cancelledOrInterrupted) {
            return false;
        }
        obstacle = null;
        return true;
    }

    private void report(Throwable failure) {
        String cause = FailurePolicy.classify(failure).message();
        String now = activity + " is blocked and keeps trying: " + cause;
        if (!now.equals(obstacle) && !givenUp) {
            LOG.warn("{}", now);
        }
        obstacle = now;
    }

    Optional<String> obstacle() {
        return Optional.ofNullable(obstacle);
    }

    /** Interrupts a step that is blocked. One that has not failed may finish. */
    void giveUp() {
        givenUp = true;
        Optional.ofNullable(current).ifPresent(call -> call.cancel(obstacle != null));
    }
}

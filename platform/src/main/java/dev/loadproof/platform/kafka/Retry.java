package dev.loadproof.platform.kafka;

import dev.loadproof.config.LoadproofException;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Repeats a step, with growing pauses and no limit, and remembers what stands in its way. */
final class Retry {
    private static final Logger LOG = LoggerFactory.getLogger(Retry.class);
    private static final long FIRST_PAUSE_MILLIS = 100;
    private static final long LONGEST_PAUSE_MILLIS = 10_000;

    private final String activity;
    private final CountDownLatch givenUp = new CountDownLatch(1);
    private volatile @Nullable String obstacle;

    Retry(String activity) {
        this.activity = activity;
    }

    /** False if told to give up first. */
    boolean untilDone(Runnable step) {
        for (long pause = FIRST_PAUSE_MILLIS;
                givenUp.getCount() > 0;
                pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
            try {
                step.run();
                obstacle = null;
                return true;
            } catch (RuntimeException | Error e) {
                // An Error too: were the thread to die, the stage would stop and still look healthy.
                report(e);
            }
            try {
                if (givenUp.await(pause, TimeUnit.MILLISECONDS)) {
                    break;
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                break;
            }
        }
        return false;
    }

    private void report(Throwable failure) {
        boolean isWorded =
                failure instanceof LoadproofException || failure instanceof org.apache.kafka.common.KafkaException;
        String cause = isWorded
                ? failure.getMessage()
                : failure instanceof RuntimeException other
                        ? LoadproofException.from(other).message()
                        : failure.toString();
        String now = activity + " is blocked and keeps trying: " + cause;
        if (!now.equals(obstacle) && givenUp.getCount() > 0) {
            LOG.warn("{}", now);
        }
        obstacle = now;
    }

    Optional<String> obstacle() {
        return Optional.ofNullable(obstacle);
    }

    void giveUp() {
        givenUp.countDown();
    }
}

package dev.loadproof.platform.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.config.LoadproofException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(30)
class RetryTest {
    private final Retry retry = new Retry("Stage hash");
    private final AtomicInteger attempts = new AtomicInteger();

    @Test
    void outlastsExceptionsAndErrorsAndSaysWhatIsInTheWay() {
        List<String> obstacles = new ArrayList<>();
        boolean done = retry.untilDone(() -> {
            retry.obstacle().ifPresent(obstacles::add);
            switch (attempts.incrementAndGet()) {
                case 1 -> throw LoadproofException.unavailable("The store is down.", null);
                case 2 -> throw new StackOverflowError();
                default -> {}
            }
        });

        assertThat(done).isTrue();
        assertThat(obstacles)
                .containsExactly(
                        "Stage hash is blocked and keeps trying: The store is down.",
                        "Stage hash is blocked and keeps trying: Unexpected StackOverflowError. This is a bug in Loadproof; please report it.");
        assertThat(retry.obstacle()).isEmpty();
    }

    @Test
    void aStepThatHasNotFailedMayFinishAfterGivingUpButNoOtherStarts() {
        assertThat(retry.untilDone(() -> {
                    retry.giveUp();
                    assertThat(Thread.currentThread().isInterrupted()).isFalse();
                }))
                .isTrue();
        assertThat(retry.untilDone(attempts::incrementAndGet)).isFalse();
        assertThat(attempts).hasValue(0);
    }

    @Test
    void givingUpEndsABlockedStepAndLeavesItsThreadFitToCleanUp() throws Exception {
        CountDownLatch failures = new CountDownLatch(2);
        CompletableFuture<List<Boolean>> doneAndInterrupted = CompletableFuture.supplyAsync(() -> List.of(
                retry.untilDone(() -> {
                    failures.countDown();
                    throw new IllegalStateException();
                }),
                Thread.interrupted()));
        failures.await();

        retry.giveUp();

        assertThat(doneAndInterrupted.get()).containsExactly(false, false);
    }

    @Test
    void anInterruptEndsIt() {
        boolean done = retry.untilDone(() -> {
            Thread.currentThread().interrupt();
            throw new IllegalStateException();
        });

        assertThat(Thread.interrupted()).isTrue();
        assertThat(done).isFalse();
    }
}

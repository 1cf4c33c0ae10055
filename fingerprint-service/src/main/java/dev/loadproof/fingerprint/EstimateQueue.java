package dev.loadproof.fingerprint;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.fingerprint.estimate.Estimator;
import dev.loadproof.platform.events.EstimateEvents;
import dev.loadproof.schemas.events.internal.EstimateMade;
import dev.loadproof.schemas.events.internal.EstimateRequested;
import java.time.Instant;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Answers several questions at once, so that a slow warehouse or a large sweep holds up nobody else's estimate. A
 * question that a crash loses is not asked again: its caller is told that no answer came.
 */
public final class EstimateQueue implements AutoCloseable {
    private static final int AT_ONCE = 8;
    private static final Logger LOG = LoggerFactory.getLogger(EstimateQueue.class);

    private final Estimator estimator;
    private final Consumer<EstimateMade> reply;
    private final ExecutorService threads = Executors.newFixedThreadPool(AT_ONCE, job -> {
        Thread thread = new Thread(job, "loadproof-estimate");
        thread.setDaemon(true);
        return thread;
    });

    public EstimateQueue(Estimator estimator, Consumer<EstimateMade> reply) {
        this.estimator = estimator;
        this.reply = reply;
    }

    /** Returns at once. */
    public void add(EstimateRequested question) {
        threads.execute(() -> {
            if (Instant.now().isBefore(question.getAnswerBy())) {
                answer(question);
            }
        });
    }

    private void answer(EstimateRequested question) {
        try {
            reply.accept(EstimateEvents.of(question.getEstimateId(), estimator.estimate(EstimateEvents.in(question))));
        } catch (RuntimeException e) {
            LOG.warn(
                    "An estimate could not be sent: {}",
                    LoadproofException.from(e).message());
        }
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}

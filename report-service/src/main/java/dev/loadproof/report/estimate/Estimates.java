package dev.loadproof.report.estimate;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.report.result.Documents;
import dev.loadproof.report.store.Answers;
import dev.loadproof.schemas.EventSink;
import dev.loadproof.schemas.events.internal.EstimateMade;
import dev.loadproof.schemas.events.internal.EstimateRequested;
import dev.loadproof.schemas.events.internal.RunRequested;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Asks the fingerprint service for an estimate, and waits for the answer. */
final class Estimates {
    /** The estimate and the state of its tables, or else a refusal. */
    record Answer(@Nullable Estimate estimate, String state, String refusal, LoadproofException.Category category) {
        Estimate orThrow() {
            if (estimate == null) {
                throw LoadproofException.of(category, refusal, null);
            }
            return estimate;
        }
    }

    private static final Duration PATIENCE = Duration.ofSeconds(90);
    private static final Duration PAUSE = Duration.ofMillis(25);

    private final EventSink sink;
    private final Answers answers;

    Estimates(EventSink sink, Answers answers) {
        this.sink = sink;
        this.answers = answers;
    }

    Answer askAbout(RunRequested run) throws InterruptedException {
        EstimateRequested question = Estimate.questionAbout(run, Instant.now().plus(PATIENCE));
        sink.send(question);
        while (Instant.now().isBefore(question.getAnswerBy())) {
            Optional<String> answer = answers.find(question.getEstimateId());
            if (answer.isPresent()) {
                return Documents.JSON.readValue(answer.get(), Answer.class);
            }
            Thread.sleep(PAUSE.toMillis());
        }
        throw LoadproofException.unavailable(
                "The fingerprint service gave no estimate within " + PATIENCE.toSeconds()
                        + " seconds. Check that it is running and can reach the warehouse, then try again.",
                null);
    }

    void hear(EstimateMade made) {
        answers.put(made.getEstimateId(), Documents.JSON.writeValueAsString(answerIn(made)));
    }

    private static Answer answerIn(EstimateMade made) {
        try {
            return new Answer(Estimate.in(made), made.getState(), "", LoadproofException.Category.INVALID);
        } catch (LoadproofException refusal) {
            return new Answer(null, "", refusal.message(), refusal.category());
        }
    }
}

package dev.loadproof.report.estimate;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.run.EstimateAnswer;
import dev.loadproof.model.run.RunRequest;
import dev.loadproof.platform.events.EstimateEvents;
import dev.loadproof.platform.events.EventSink;
import dev.loadproof.report.result.Documents;
import dev.loadproof.report.store.Answers;
import dev.loadproof.schemas.events.internal.EstimateMade;
import dev.loadproof.schemas.events.internal.EstimateRequested;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** Asks the fingerprint service for an estimate, and waits for the answer. */
record Estimates(EventSink sink, Answers answers) {

    private static final Duration PATIENCE = Duration.ofSeconds(90);
    private static final Duration PAUSE = Duration.ofMillis(25);

    EstimateAnswer askAbout(RunRequest run) throws InterruptedException {
        EstimateRequested question =
                EstimateEvents.questionAbout(run, Instant.now().plus(PATIENCE));
        sink.send(question);
        while (Instant.now().isBefore(question.getAnswerBy())) {
            Optional<String> answer = answers.find(question.getEstimateId());
            if (answer.isPresent()) {
                return Documents.JSON.readValue(answer.get(), EstimateAnswer.class);
            }
            Thread.sleep(PAUSE.toMillis());
        }
        throw LoadproofException.unavailable(
                "The fingerprint service gave no estimate within " + PATIENCE.toSeconds()
                        + " seconds. Check that it is running and can reach the warehouse, then try again.",
                null);
    }

    void hear(EstimateMade made) {
        answers.put(made.getEstimateId(), Documents.JSON.writeValueAsString(EstimateEvents.in(made)));
    }
}

package dev.loadproof.platform.events;

import static java.util.Objects.requireNonNullElse;

import dev.loadproof.config.Json;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.Ids;
import dev.loadproof.model.run.Estimate;
import dev.loadproof.model.run.EstimateAnswer;
import dev.loadproof.model.run.Origin;
import dev.loadproof.model.run.RunRequest;
import dev.loadproof.schemas.events.internal.EstimateMade;
import dev.loadproof.schemas.events.internal.EstimateRequested;
import dev.loadproof.schemas.events.internal.PairSize;
import java.time.Instant;
import java.util.List;

/** The question for an estimate and its answer, to and from their events. */
public final class EstimateEvents {
    private EstimateEvents() {}

    public static EstimateRequested questionAbout(RunRequest run, Instant answerBy) {
        return new EstimateRequested(
                Ids.random(), answerBy, run.pair(), run.source(), run.target(), Json.write(run.options()));
    }

    public static Origin.Asked in(EstimateRequested event) {
        return new Origin.Asked(
                event.getPair(), event.getSource(), event.getTarget(), Json.readObject(event.getOptions()), null);
    }

    public static EstimateMade of(String estimateId, EstimateAnswer answer) {
        Estimate estimate = requireNonNullElse(answer.estimate(), new Estimate(0, 0, 0, List.of(), List.of()));
        List<PairSize> largest = estimate.largest().stream()
                .map(part ->
                        new PairSize(part.source(), part.target(), part.sourceRows(), part.targetRows(), part.bytes()))
                .toList();
        return new EstimateMade(
                estimateId,
                answer.estimate() == null ? answer.refusal() : null,
                answer.category() == LoadproofException.Category.UNAVAILABLE,
                estimate.comparisons(),
                estimate.rows(),
                estimate.bytes(),
                answer.state(),
                largest,
                estimate.warnings());
    }

    public static EstimateAnswer in(EstimateMade event) {
        List<Estimate.Part> largest = event.getLargest().stream()
                .map(pair -> new Estimate.Part(
                        pair.getSource(),
                        pair.getTarget(),
                        pair.getSourceRows(),
                        pair.getTargetRows(),
                        pair.getBytes()))
                .toList();
        return event.getRefusal() != null
                ? EstimateAnswer.refused(event.getRefusal(), event.getOutage())
                : EstimateAnswer.of(
                        new Estimate(
                                event.getComparisons(),
                                event.getRows(),
                                event.getBytes(),
                                largest,
                                event.getWarnings()),
                        event.getState());
    }
}

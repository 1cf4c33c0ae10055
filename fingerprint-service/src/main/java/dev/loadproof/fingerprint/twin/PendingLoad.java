package dev.loadproof.fingerprint.twin;

import dev.loadproof.model.ComparisonRef;
import dev.loadproof.model.Pin;
import dev.loadproof.model.Role;
import dev.loadproof.model.ScanRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A load, or a scheduled check, that has no verdict yet.
 *
 * @param side the one that was loaded; null for a scheduled check or a retry
 * @param deadline until when it waits for its twin; null if it does not
 * @param partitions those that it touched; null for the whole table
 * @param isRerun both sides had reported its batch before, and the twin had not yet run it again
 */
public record PendingLoad(
        ScanRequest request,
        @Nullable Role side,
        Instant arrivedAt,
        @Nullable Instant deadline,
        Duration settle,
        @Nullable List<@Nullable String> partitions,
        @Nullable Pin pin,
        boolean isRerun) {

    public ComparisonRef ref() {
        return request.ref();
    }

    boolean is(ComparisonRef other) {
        return ref().comparisonId().equals(other.comparisonId()) && ref().attempt() == other.attempt();
    }

    String batch() {
        return String.valueOf(ref().batchId());
    }

    String twin() {
        return side == Role.SOURCE ? ref().target() : String.valueOf(ref().source());
    }

    PendingLoad asRerun(boolean rerun) {
        return new PendingLoad(request, side, arrivedAt, deadline, settle, partitions, pin, rerun);
    }

    PendingLoad covering(@Nullable List<@Nullable String> others) {
        return new PendingLoad(request, side, arrivedAt, deadline, settle, others, pin, isRerun);
    }

    PendingLoad under(String pair) {
        ComparisonRef old = ref();
        ComparisonRef renamed = new ComparisonRef(
                old.comparisonId(),
                old.runId(),
                pair,
                old.source(),
                old.target(),
                old.loadId(),
                old.batchId(),
                old.attempt());
        return new PendingLoad(
                new ScanRequest(renamed, request.spec(), request.estimatedRows()),
                side,
                arrivedAt,
                deadline,
                settle,
                partitions,
                pin,
                isRerun);
    }
}

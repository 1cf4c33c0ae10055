package dev.loadproof.report.run;

import dev.loadproof.configuration.Config;
import dev.loadproof.configuration.EstimateSettings;
import dev.loadproof.platform.http.Problems;
import dev.loadproof.report.export.Terminal;
import dev.loadproof.report.store.Confirmations;
import dev.loadproof.report.store.Reports;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.springframework.http.HttpStatus;

/** Holds prepared comparisons to max-running and max-running-per-token, when they start and when they are retried. */
public record RunningLimit(Config config, Reports reports, Confirmations confirmations) {
    /** A run that the store does not know after this long never started: its instance died in between. */
    private static final Duration LONGEST_START = Duration.ofMinutes(2);

    /** Does what sets the run going, if there is room. A run counts against the token that prepared it, if any did. */
    public void admit(String runId, Runnable start) {
        Optional<String> owner = confirmations.ownerOf(runId);
        if (owner.isEmpty()) {
            start.run();
            return;
        }
        confirmations.running().stream().filter(this::hasEnded).forEach(ended -> confirmations.markEnded(ended.id()));
        confirmations.markRunning(runId, others -> requireRoom(others, owner.get()));
        try {
            start.run();
        } catch (RuntimeException e) {
            if (reports.run(runId).isEmpty()) {
                confirmations.markEnded(runId);
            }
            throw e;
        }
        // Until just now a retried run still looked ended, and another caller may have struck it off.
        confirmations.markRunning(runId, others -> {});
    }

    private boolean hasEnded(Confirmations.Running running) {
        return reports.run(running.id())
                .map(run -> run.status().hasEnded())
                .orElseGet(() -> Instant.now().isAfter(running.since().plus(LONGEST_START)));
    }

    private void requireRoom(List<Confirmations.Running> others, String owner) {
        EstimateSettings limits = config.estimates();
        List<String> own = others.stream()
                .filter(other -> other.owner().equals(owner))
                .map(Confirmations.Running::id)
                .toList();
        if (own.size() >= limits.maxRunningPerToken()) {
            throw Problems.refusal(
                    HttpStatus.TOO_MANY_REQUESTS,
                    "The token " + owner + " may have " + Terminal.counted(limits.maxRunningPerToken(), "comparison")
                            + " running at once, and run " + own.get(0)
                            + " has not ended. Wait for it or cancel it, then try again; or raise estimates.max-running-per-token.");
        }
        if (others.size() >= limits.maxRunning()) {
            throw Problems.refusal(
                    HttpStatus.TOO_MANY_REQUESTS,
                    "This server is at its limit of " + Terminal.counted(limits.maxRunning(), "running comparison")
                            + ". Try again when one has ended, or raise estimates.max-running.");
        }
    }
}

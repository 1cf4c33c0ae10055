package dev.loadproof.report.estimate;

import static dev.loadproof.platform.http.Problems.refusal;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Setting;
import dev.loadproof.configuration.Config;
import dev.loadproof.configuration.EstimateSettings;
import dev.loadproof.configuration.RequestLimits;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.run.Estimate;
import dev.loadproof.model.run.EstimateAnswer;
import dev.loadproof.model.run.RunRequest;
import dev.loadproof.platform.http.Caller;
import dev.loadproof.report.export.Terminal;
import dev.loadproof.report.result.Prepared;
import dev.loadproof.report.run.RunRequests;
import dev.loadproof.report.run.RunningLimit;
import dev.loadproof.report.run.Runs;
import dev.loadproof.report.store.Confirmations;
import dev.loadproof.report.store.Confirmations.Confirmation;
import dev.loadproof.report.store.Reports;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;

/** Lets a comparison start only as it was estimated, and only within the limits. */
final class ConfirmedRuns {
    private static final String PREPARE_AGAIN = " Prepare the comparison again, and execute the new confirmation.";

    private final Config config;
    private final EstimateSettings limits;
    private final Estimates estimates;
    private final Runs runs;
    private final Reports reports;
    private final Confirmations confirmations;
    private final RunningLimit runningLimit;

    ConfirmedRuns(
            Config config,
            Estimates estimates,
            Runs runs,
            RunningLimit runningLimit,
            Reports reports,
            Confirmations confirmations) {
        this.config = config;
        this.limits = config.estimates();
        this.estimates = estimates;
        this.runs = runs;
        this.runningLimit = runningLimit;
        this.reports = reports;
        this.confirmations = confirmations;
    }

    Prepared prepare(String request, Caller caller) throws InterruptedException {
        RunRequest run = read(request, caller);
        EstimateAnswer answer = estimates.askAbout(run);
        Estimate estimate = answer.orThrow();
        requireSmallEnough(estimate);
        Instant expiresAt = Instant.now().plus(limits.expiresAfter()).truncatedTo(ChronoUnit.MILLIS);
        confirmations.add(new Confirmation(
                run.runId(), caller.name(), request, limits.toString(), answer.state(), expiresAt, false));
        return new Prepared(
                estimate,
                run.runId(),
                expiresAt,
                new Prepared.Limits(
                        limits.maxBytes(),
                        limits.timeLimit().toSeconds(),
                        limits.maxRunningPerToken(),
                        limits.maxRunning()),
                estimate.comparisons() == 1 ? lastKey(estimate.largest().get(0).target(), caller) : List.of());
    }

    /** Returns the run's id. Executing a confirmation again gives the same run and starts nothing. */
    String execute(String id, Caller caller) throws InterruptedException {
        Confirmation confirmation = confirmations
                .find(id, caller.name())
                .orElseThrow(() -> LoadproofException.notFound(
                        "The token " + caller.name() + " has no such confirmation." + PREPARE_AGAIN));
        if (confirmation.isExecuted() && reports.run(id).isPresent()) {
            return id;
        }
        if (Instant.now().isAfter(confirmation.expiresAt())) {
            throw refusal(
                    HttpStatus.GONE, "The confirmation expired at " + confirmation.expiresAt() + "." + PREPARE_AGAIN);
        }
        if (!confirmation.limits().equals(limits.toString())) {
            throw refusal(HttpStatus.CONFLICT, "The limits have changed since the estimate." + PREPARE_AGAIN);
        }
        RunRequest run = read(confirmation.request(), caller);
        EstimateAnswer answer = estimates.askAbout(run);
        if (answer.category() != LoadproofException.Category.UNAVAILABLE
                && !answer.state().equals(confirmation.state())) {
            throw refusal(HttpStatus.CONFLICT, "A table or file has changed since the estimate." + PREPARE_AGAIN);
        }
        requireSmallEnough(answer.orThrow());
        runningLimit.admit(id, () -> runs.start(run.with(id, run.options()), caller));
        return id;
    }

    List<String> lastKey(String table, Caller caller) {
        return confirmations.lastKey(caller.name(), table);
    }

    private RunRequest read(String request, Caller caller) {
        RunRequest run = RunRequests.read(Setting.ofRequest(request), config, RequestLimits.of(config));
        runs.check(run, caller);
        return run.with(run.runId(), withTimeLimit(run.options()));
    }

    /** A request may ask for less time than the limit, but not for more. */
    private Map<String, @Nullable Object> withTimeLimit(Map<String, @Nullable Object> options) {
        Duration limit = Setting.ofRequest(options)
                .find(TableOption.TIME_LIMIT.key())
                .map(Setting::duration)
                .filter(asked -> !asked.isZero() && asked.compareTo(limits.timeLimit()) < 0)
                .orElse(limits.timeLimit());
        Map<String, @Nullable Object> members = new LinkedHashMap<>(options);
        members.put(
                TableOption.TIME_LIMIT.key(),
                limit.toMillisPart() == 0 ? limit.toSeconds() + "s" : limit.toMillis() + "ms");
        return members;
    }

    private void requireSmallEnough(Estimate estimate) {
        if (estimate.bytes() > limits.maxBytes()) {
            throw refusal(
                    HttpStatus.UNPROCESSABLE_CONTENT,
                    "The comparison would read about " + Estimate.size(estimate.bytes()) + " in "
                            + Terminal.counted(estimate.rows(), "row")
                            + ", and the limit is " + Estimate.size(limits.maxBytes())
                            + ". Add a filter, name fewer tables, run it with loadproof compare, or raise estimates.max-size.");
        }
    }
}

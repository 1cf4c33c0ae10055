package dev.loadproof.report.alert;

import dev.loadproof.configuration.AlertSettings;
import dev.loadproof.report.result.Run;
import dev.loadproof.report.store.Reports;
import dev.loadproof.report.store.Sql;
import dev.loadproof.report.store.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Decides which of a receiver's alerts go out now, as one message. */
record Grouping(Store store, AlertSettings receiver) {
    /** @param runId a run that was asked for, whose other alerts are worth waiting for */
    private record Waiting(
            long position, long raisedAt, @Nullable String runId, String target) {}

    /** However many keep coming, an alert waits for quiet no more than so many times group-wait. */
    private static final int LONGEST_WAIT = 20;

    private static final Duration LONGEST_WAIT_FOR_RUN = Duration.ofMinutes(10);
    private static final Duration SHORTEST_STALL = Duration.ofSeconds(30);

    /** Their positions; none while more are likely to follow. A run's alerts wait for the run, and keep no other table's waiting. */
    List<Long> due(Sql sql, Instant now) {
        List<Waiting> all = sql.list(
                Waiting.class,
                "SELECT position, raised_at, run_id, target FROM outbox_alert WHERE receiver = ? AND message_id IS NULL ORDER BY position",
                receiver.id());
        Map<String, Boolean> isHeld = new HashMap<>();
        Map<String, Long> lastReady = new HashMap<>();
        for (Waiting alert : all) {
            if (alert.runId == null
                    || !isHeld.computeIfAbsent(
                            alert.runId, run -> isWorthWaitingFor(sql, run, Store.timeOf(alert.raisedAt), now))) {
                lastReady.put(alert.target, alert.position);
            }
        }
        // A table's alerts keep their order, so a held one leaves with a later one.
        List<Waiting> ready = all.stream()
                .filter(alert -> alert.position <= lastReady.getOrDefault(alert.target, -1L))
                .toList();
        LongSummaryStatistics raised =
                ready.stream().mapToLong(Waiting::raisedAt).summaryStatistics();
        boolean hasSettled = raised.getMax() <= Store.micros(now.minus(receiver.groupWait()))
                || raised.getMin() <= Store.micros(now.minus(longestWait()));
        return hasSettled ? ready.stream().map(Waiting::position).toList() : List.of();
    }

    private Duration longestWait() {
        return receiver.groupWait().multipliedBy(LONGEST_WAIT);
    }

    /** While results keep coming, however slowly they do. */
    private boolean isWorthWaitingFor(Sql sql, String runId, Instant firstAlertAt, Instant now) {
        if (firstAlertAt.plus(LONGEST_WAIT_FOR_RUN).isBefore(now)) {
            return false;
        }
        // In this order: a run that is seen to have ended has queued all its changes.
        boolean isUnderWay = new Reports(store)
                .run(runId)
                .filter(run -> run.status() == Run.Status.EXECUTING || run.status() == Run.Status.PENDING)
                .isPresent();
        if (!isUnderWay) {
            return sql.number("SELECT count(*) FROM state_change WHERE run_id = ?", runId) > 0;
        }
        long lastResultAt = sql.number("SELECT coalesce(max(read_at), 0) FROM outcome WHERE run_id = ?", runId);
        long lastAlertAt = sql.number(
                "SELECT coalesce(max(raised_at), 0) FROM outbox_alert WHERE receiver = ? AND run_id = ?",
                receiver.id(),
                runId);
        return Store.timeOf(Math.max(lastResultAt, lastAlertAt))
                .plus(Collections.max(List.of(longestWait(), SHORTEST_STALL)))
                .isAfter(now);
    }
}

package dev.loadproof.report.alert;

import dev.loadproof.configuration.AlertSettings;
import dev.loadproof.model.Ids;
import dev.loadproof.report.result.Run;
import dev.loadproof.report.store.Feed;
import dev.loadproof.report.store.Reports;
import dev.loadproof.report.store.Sql;
import dev.loadproof.report.store.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * One receiver's alerts in the store. One message is on its way at a time, so alerts arrive in order, and whatever is
 * raised while the receiver is down follows as one message.
 */
final class Outbox {
    /** A message that this instance may try to deliver. */
    record Claim(String messageId, int tries, List<Alert> alerts) {}

    private record Pending(String messageId, int tries, long nextTryAt) {}

    /** Longer than a try can take. When it ends, the instance has died, and another takes over. */
    static final Duration LEASE = Duration.ofSeconds(30);

    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);
    /** However busy it is, an alert waits no more than so many times group-wait. */
    private static final int LONGEST_WAIT = 20;

    private final Store store;
    private final Reports reports;
    private final int receiver;
    private final Duration groupWait;

    Outbox(Store store, AlertSettings receiver) {
        this.store = store;
        this.reports = new Reports(store);
        this.receiver = receiver.number();
        this.groupWait = receiver.groupWait();
    }

    Optional<Claim> claim(Instant now) {
        boolean isDue = store.read(this::pending)
                .map(message -> message.nextTryAt <= Store.micros(now))
                .orElseGet(() -> isGroupComplete(now));
        List<Claim> claimed = new ArrayList<>();
        if (isDue) {
            store.write(sql -> {
                Feed.takeTurn(sql);
                pending(sql)
                        .or(() -> hasSettled(sql, now) ? Optional.of(group(sql)) : Optional.empty())
                        .filter(message -> message.nextTryAt <= Store.micros(now))
                        .ifPresent(message -> claimed.add(lease(sql, message, now)));
            });
        }
        return claimed.stream().findFirst();
    }

    private Optional<Pending> pending(Sql sql) {
        return sql.find(
                Pending.class, "SELECT message_id, tries, next_try_at FROM alert_message WHERE receiver = ?", receiver);
    }

    /** A sweep that is still going will bring more, however long its pauses. */
    private boolean isGroupComplete(Instant now) {
        return store.read(sql -> hasSettled(sql, now))
                && (store.read(sql -> hasWaitedTooLong(sql, now))
                        || store
                                .read(sql -> sql.list(
                                        String.class,
                                        "SELECT DISTINCT run_id FROM alert WHERE receiver = ? AND run_id IS NOT NULL",
                                        receiver))
                                .stream()
                                .noneMatch(this::isUnderWay));
    }

    private boolean isUnderWay(String runId) {
        return reports.run(runId)
                        .filter(run -> run.status() == Run.Status.EXECUTING)
                        .isPresent()
                || store.read(sql -> sql.number(
                                "SELECT count(*) FROM outcome WHERE run_id = ? AND feed_position IS NULL", runId))
                        > 0;
    }

    private boolean hasSettled(Sql sql, Instant now) {
        return isRaisedBy(sql, "max", now.minus(groupWait)) || hasWaitedTooLong(sql, now);
    }

    private boolean hasWaitedTooLong(Sql sql, Instant now) {
        return isRaisedBy(sql, "min", now.minus(groupWait.multipliedBy(LONGEST_WAIT)));
    }

    private boolean isRaisedBy(Sql sql, String aggregate, Instant time) {
        return sql.find(Long.class, "SELECT " + aggregate + "(raised_at) FROM alert WHERE receiver = ?", receiver)
                .filter(raisedAt -> raisedAt <= Store.micros(time))
                .isPresent();
    }

    private Pending group(Sql sql) {
        String id = Ids.random();
        sql.update("UPDATE alert SET message_id = ? WHERE receiver = ?", id, receiver);
        sql.update(
                "INSERT INTO alert_message (receiver, message_id, tries, next_try_at) VALUES (?, ?, 0, 0)",
                receiver,
                id);
        return new Pending(id, 0, 0);
    }

    private Claim lease(Sql sql, Pending message, Instant now) {
        sql.update(
                "UPDATE alert_message SET tries = tries + 1, next_try_at = ? WHERE receiver = ?",
                now.plus(LEASE),
                receiver);
        return new Claim(
                message.messageId,
                message.tries + 1,
                sql.list(
                        Sql.document(Alert.class),
                        "SELECT document FROM alert WHERE receiver = ? AND message_id = ? ORDER BY position",
                        receiver,
                        message.messageId));
    }

    void delivered(Claim claim) {
        store.write(sql -> {
            Feed.takeTurn(sql);
            for (String table : List.of("alert", "alert_message")) {
                sql.update(
                        "DELETE FROM " + table + " WHERE receiver = ? AND message_id = ?", receiver, claim.messageId);
            }
        });
    }

    void failed(Claim claim, Instant now) {
        long seconds = Math.min(1L << Math.min(claim.tries - 1, 10), LONGEST_PAUSE.toSeconds());
        store.write(sql -> sql.update(
                "UPDATE alert_message SET next_try_at = ? WHERE receiver = ? AND message_id = ?",
                now.plusSeconds(seconds),
                receiver,
                claim.messageId));
    }
}

package dev.loadproof.report.alert;

import dev.loadproof.configuration.AlertSettings;
import dev.loadproof.configuration.ReceiverSettings;
import dev.loadproof.model.Ids;
import dev.loadproof.report.store.Feed;
import dev.loadproof.report.store.Sql;
import dev.loadproof.report.store.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One receiver's alerts in the store. One message is on its way at a time, so alerts arrive in order, and whatever is
 * raised while the receiver is down follows as one message. For lineage.report-to it holds events, each a message of its own.
 */
record Outbox(Store store, ReceiverSettings receiver) {
    /** A message that this instance may try to deliver. */
    record Claim(String messageId, int tries, List<String> documents) {}

    private record Pending(String messageId, int tries, long nextTryAt) {}

    /** Longer than a try can take. When it ends, the instance has died, and another takes over. */
    static final Duration LEASE = Duration.ofSeconds(30);

    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);

    Optional<Claim> claim(Instant now) {

        boolean isDue = store.read(this::pending)
                .map(message -> message.nextTryAt <= Store.micros(now))
                .orElseGet(() -> !store.read(sql -> due(sql, now)).isEmpty());
        List<Claim> claimed = new ArrayList<>();
        if (isDue) {
            store.write(sql -> {
                Feed.takeTurn(sql);
                pending(sql)
                        .or(() -> group(sql, due(sql, now)))
                        .filter(message -> message.nextTryAt <= Store.micros(now))
                        .ifPresent(message -> claimed.add(lease(sql, message, now)));
            });
        }
        return claimed.stream().findFirst();
    }

    private List<Long> due(Sql sql, Instant now) {
        return receiver instanceof AlertSettings alerts ? new Grouping(store, alerts).due(sql, now) : List.of();
    }

    /** Queues a document, during the feed's turn. An alert waits to be grouped, and anything else is a message at once. */
    void add(Sql sql, long position, Instant at, @Nullable String runId, String target, String document) {
        sql.update(
                "INSERT INTO outbox_alert (receiver, position, raised_at, run_id, target, document) VALUES (?, ?, ?, ?, ?, ?)",
                receiver.id(),
                position,
                at,
                runId == null ? null : Store.indexable(runId),
                Store.indexable(target),
                document);
        if (!(receiver instanceof AlertSettings)) {
            group(sql, List.of(position));
        }
    }

    private Optional<Pending> pending(Sql sql) {
        return sql.find(
                Pending.class,
                "SELECT message_id, tries, next_try_at FROM outbox_message WHERE receiver = ? AND set_aside_at IS NULL ORDER BY position LIMIT 1",
                receiver.id());
    }

    private Optional<Pending> group(Sql sql, List<Long> positions) {
        if (positions.isEmpty()) {
            return Optional.empty();
        }
        String id = Ids.random();
        positions.forEach(position -> sql.update(
                "UPDATE outbox_alert SET message_id = ? WHERE receiver = ? AND position = ?",
                id,
                receiver.id(),
                position));
        sql.update(
                "INSERT INTO outbox_message (message_id, receiver, position, tries, next_try_at) VALUES (?, ?, ?, 0, 0)",
                id,
                receiver.id(),
                positions.get(0));
        return Optional.of(new Pending(id, 0, 0));
    }

    private static Claim lease(Sql sql, Pending message, Instant now) {
        sql.update(
                "UPDATE outbox_message SET tries = tries + 1, next_try_at = ? WHERE message_id = ?",
                now.plus(LEASE),
                message.messageId);
        return new Claim(message.messageId, message.tries + 1, documentsOf(sql, message.messageId));
    }

    static List<String> documentsOf(Sql sql, String messageId) {
        return sql.list(
                String.class, "SELECT document FROM outbox_alert WHERE message_id = ? ORDER BY position", messageId);
    }

    void delivered(Claim claim) {
        store.write(sql -> {
            Feed.takeTurn(sql);
            for (String table : List.of("outbox_alert", "outbox_message")) {
                sql.update("DELETE FROM " + table + " WHERE message_id = ?", claim.messageId);
            }
        });
    }

    /** The next try comes no sooner than the receiver has asked. */
    void failed(Claim claim, Instant now, Duration askedFor) {
        long seconds = Math.min(1L << Math.min(claim.tries - 1, 10), LONGEST_PAUSE.toSeconds());
        Duration pause = Collections.max(List.of(askedFor, Duration.ofSeconds(seconds)));
        store.write(sql -> sql.update(
                "UPDATE outbox_message SET next_try_at = ? WHERE message_id = ?", now.plus(pause), claim.messageId));
    }

    void setAside(Claim claim, Instant now, String reason) {
        store.write(sql -> sql.update(
                "UPDATE outbox_message SET set_aside_at = ?, reason = ? WHERE message_id = ?",
                now,
                Store.indexable(reason),
                claim.messageId));
    }
}

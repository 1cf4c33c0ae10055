package dev.loadproof.report.alert;

import dev.loadproof.configuration.AlertSettings;
import dev.loadproof.configuration.Config;
import dev.loadproof.configuration.LineageSettings;
import dev.loadproof.configuration.ReceiverSettings;
import dev.loadproof.model.Ids;
import dev.loadproof.report.store.Feed;
import dev.loadproof.report.store.Sql;
import dev.loadproof.report.store.Store;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** The messages that a receiver has refused, or that no receiver is left to take. */
public record SetAside(Store store, Config config) {
    /** One of them, with the number of its alerts. */
    public record Entry(String id, String receiver, Instant at, String reason, int alerts, String text) {}

    private record Row(String messageId, String receiver, long setAsideAt, String reason) {}

    private static final int MOST_LISTED = 100;

    /** The newest first. */
    public List<Entry> list() {
        return store.read(sql -> sql
                .list(
                        Row.class,
                        "SELECT message_id, receiver, set_aside_at, reason FROM outbox_message WHERE set_aside_at IS NOT NULL ORDER BY set_aside_at DESC LIMIT ?",
                        MOST_LISTED)
                .stream()
                .map(row -> entryOf(row, Outbox.documentsOf(sql, row.messageId)))
                .toList());
    }

    private Entry entryOf(Row row, List<String> documents) {
        String receiver = config.receivers().stream()
                .filter(settings -> settings.id().equals(row.receiver))
                .map(ReceiverSettings::toString)
                .findFirst()
                .orElse("a receiver that is no longer configured");
        return new Entry(
                row.messageId,
                receiver,
                Store.timeOf(row.setAsideAt),
                row.reason,
                documents.size(),
                row.receiver.equals(LineageSettings.ReportTo.ID)
                        ? documents.get(0)
                        : Message.of(row.messageId, Alert.in(documents), "").text());
    }

    /** Queues again those whose receivers are configured, and returns how many they are. */
    public int resend() {
        AtomicInteger count = new AtomicInteger();
        store.write(sql -> {
            Feed.takeTurn(sql);
            config.receivers()
                    .forEach(receiver -> count.addAndGet(sql.update(
                            "UPDATE outbox_message SET set_aside_at = NULL, reason = NULL, tries = 0, next_try_at = 0 WHERE receiver = ? AND set_aside_at IS NOT NULL",
                            receiver.id())));
        });
        return count.get();
    }

    /** Brings the queues into step with a configuration that may have changed. For use during the feed's turn. */
    void configure(Sql sql, Instant now) {
        for (AlertSettings receiver : config.alerts()) {
            for (String table : List.of("outbox_alert", "outbox_message")) {
                // The first release knew a receiver by its place in the list.
                sql.update(
                        "UPDATE " + table + " SET receiver = ? WHERE receiver = ?",
                        receiver.id(),
                        "#" + receiver.number());
            }
        }
        for (String receiver : sql.list(String.class, "SELECT DISTINCT receiver FROM outbox_alert")) {
            if (config.receivers().stream().noneMatch(settings -> settings.id().equals(receiver))) {
                String id = Ids.random();
                if (sql.update(
                                "UPDATE outbox_alert SET message_id = ? WHERE receiver = ? AND message_id IS NULL",
                                id,
                                receiver)
                        > 0) {
                    sql.update(
                            "INSERT INTO outbox_message (message_id, receiver, position, tries, next_try_at) SELECT message_id, receiver, min(position), 0, 0 FROM outbox_alert WHERE message_id = ? GROUP BY message_id, receiver",
                            id);
                }
                sql.update(
                        "UPDATE outbox_message SET set_aside_at = ?, reason = ? WHERE receiver = ? AND set_aside_at IS NULL",
                        now,
                        "Its receiver was taken out of the configuration.",
                        receiver);
            }
        }
    }
}

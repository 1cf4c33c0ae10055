package dev.loadproof.report.alert;

import dev.loadproof.configuration.AlertSettings;
import dev.loadproof.configuration.Config;
import dev.loadproof.report.result.Documents;
import dev.loadproof.report.store.Feed;
import dev.loadproof.report.store.Sql;
import dev.loadproof.report.store.Store;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;

/** Raises alerts into the store, in the transaction that notices their cause, so that none is lost or doubled. */
public final class Alerter {
    private final Store store;
    private final List<AlertSettings> receivers;
    private final Expectations expectations;
    private final Supplier<String> site;

    /** The site is the address of the web report. */
    public Alerter(Store store, Config config, Supplier<String> site) {
        this.store = store;
        this.receivers = config.alerts();
        this.expectations = new Expectations(config);
        this.site = site;
    }

    public void beginWatching(Instant now) {
        store.write(sql -> {
            Feed.takeTurn(sql);
            expectations.configure(sql, now);
            // What no receiver is left to take.
            for (String table : List.of("alert", "alert_message")) {
                sql.update("DELETE FROM " + table + " WHERE receiver > ?", receivers.size());
            }
        });
    }

    /** To be called during the feed's turn. */
    public void notice(Sql sql, List<Feed.Entry> entries, Instant now) {
        TableStates states = new TableStates(sql);
        for (Feed.Entry entry : entries) {
            if (expectations.fulfil(sql, entry.result(), now)) {
                raise(sql, Alert.about(Alert.Type.RESUMED, entry.result(), site.get(), now));
            }
            states.update(entry.subjectId(), entry.result())
                    .ifPresent(change -> raise(sql, Alert.about(change.type(), change.result(), site.get(), now)));
        }
    }

    public void raiseOverdue(Instant now) {
        if (store.read(sql -> expectations.hasOverdue(sql, now))) {
            store.write(sql -> {
                Feed.takeTurn(sql);
                expectations
                        .raiseOverdue(sql, now)
                        .forEach(late ->
                                raise(sql, Alert.overdue(late.pair(), late.target(), late.since(), site.get(), now)));
            });
        }
    }

    private void raise(Sql sql, Alert alert) {
        long position = Feed.nextPosition(sql);
        String runId = alert.loadId() == null ? alert.runId() : null;
        for (AlertSettings receiver : receivers) {
            sql.update(
                    "INSERT INTO alert (receiver, position, raised_at, run_id, document) VALUES (?, ?, ?, ?, ?)",
                    receiver.number(),
                    position,
                    alert.at(),
                    runId == null ? null : Store.indexable(runId),
                    Documents.JSON.writeValueAsString(alert));
        }
    }
}

package dev.loadproof.report.alert;

import dev.loadproof.configuration.AlertSettings;
import dev.loadproof.configuration.Config;
import dev.loadproof.configuration.DatasetNames;
import dev.loadproof.report.result.Documents;
import dev.loadproof.report.result.Result;
import dev.loadproof.report.state.Check;
import dev.loadproof.report.state.Sides;
import dev.loadproof.report.store.Feed;
import dev.loadproof.report.store.Sql;
import dev.loadproof.report.store.States;
import dev.loadproof.report.store.Store;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Raises alerts into the store, in the transaction that notices their cause, so that none is lost or doubled. */
public final class Alerter {
    private final Store store;
    private final List<AlertSettings> receivers;
    private final Optional<Outbox> lineage;
    private final DatasetNames datasets;
    private final Expectations expectations;
    private final SetAside setAside;
    private final Supplier<String> site;

    /** The site is the address of the web report. */
    public Alerter(Store store, Config config, Supplier<String> site) {
        this.store = store;
        this.receivers = config.alerts();
        this.lineage = config.lineage().reportTo().map(receiver -> new Outbox(store, receiver));
        this.datasets = new DatasetNames(config);
        this.expectations = new Expectations(config);
        this.setAside = new SetAside(store, config);
        this.site = site;
    }

    public void beginWatching(Instant now) {
        store.write(sql -> {
            Feed.takeTurn(sql);
            expectations.configure(sql, now);
            setAside.configure(sql, now);
        });
    }

    /** To be called during the feed's turn. */
    public void notice(Sql sql, List<Feed.Entry> entries, Instant now) {
        for (Feed.Entry entry : entries) {
            Result result = entry.result();
            lineage.ifPresent(outbox -> new Assertions(datasets, site.get())
                    .eventOf(result)
                    .ifPresent(event -> outbox.add(sql, entry.position(), now, null, result.target(), event)));
            if (Check.isTracked(result)
                    && expectations.fulfil(sql, result, now)
                    && !Notices.isMuted(sql, result, now)) {
                raise(sql, Alert.about(Alert.Type.RESUMED, Sides.of(result), result, null, null, site.get(), now));
            }
        }
    }

    /** Raises the alerts that changes of state call for, and those that a mute has held back until now. */
    public void noticeChanges(Supplier<Instant> clock) {
        while (!Thread.currentThread().isInterrupted()
                && store.read(sql -> sql.number(
                                "SELECT (SELECT count(*) FROM state_change) + (SELECT count(*) FROM mute WHERE ends_at <= ?)",
                                clock.get()))
                        > 0) {
            store.write(sql -> {
                Feed.takeTurn(sql);
                Instant now = clock.get();
                States.endMutes(sql, now);
                new Notices(sql, site.get(), now)
                        .take(sides -> expectations.stopWatching(sql, sides))
                        .forEach(alert -> raise(sql, alert));
            });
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
            new Outbox(store, receiver)
                    .add(sql, position, alert.at(), runId, alert.target(), Documents.JSON.writeValueAsString(alert));
        }
    }
}

package dev.loadproof.report.operations;

import dev.loadproof.report.alert.Alerter;
import dev.loadproof.report.result.Result;
import dev.loadproof.report.store.Feed;
import dev.loadproof.schemas.Verdict;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows the results as they become whole: into the feed, the alerts, the metrics and the log. */
final class Follower {
    private static final Logger LOG = LoggerFactory.getLogger(Follower.class);
    /** After a start, verdicts that waited in Kafka get this long to arrive before a table is called overdue. */
    private static final Duration CATCHING_UP = Duration.ofSeconds(5);

    private final Feed feed;
    private final Alerter alerter;
    private final MeterRegistry meters;
    private @Nullable Instant watchingSince;

    Follower(Feed feed, Alerter alerter, MeterRegistry meters) {
        this.feed = feed;
        this.alerter = alerter;
        this.meters = meters;
        // At zero from the start, so that the first mismatch shows as an increase.
        Stream.of(Verdict.values())
                .filter(verdict -> verdict != Verdict.WAITING)
                .forEach(verdict -> counterOf(verdict.name()));
    }

    void catchUp() {
        if (watchingSince == null) {
            alerter.beginWatching(Instant.now());
            watchingSince = Instant.now();
        }
        List<Feed.Entry> entries;
        do {
            entries = feed.advance((sql, arrived) -> alerter.notice(sql, arrived, Instant.now()));
            entries.forEach(entry -> report(entry.result()));
        } while (!entries.isEmpty() && !Thread.currentThread().isInterrupted());
        alerter.noticeChanges(Instant::now);
        if (Instant.now().isAfter(watchingSince.plus(CATCHING_UP))) {
            alerter.raiseOverdue(Instant.now());
        }
    }

    private void report(Result result) {
        if (!result.is(Verdict.WAITING)) {
            counterOf(result.verdict()).increment();
        }
        LOG.atLevel(result.is(Verdict.MATCH) ? org.slf4j.event.Level.DEBUG : org.slf4j.event.Level.INFO)
                .log(
                        "run={} verdict={} comparisonId={} target={}{}",
                        result.runId(),
                        result.verdict(),
                        result.comparisonId(),
                        result.target(),
                        result.error() == null ? "" : " error=" + result.error());
    }

    private Counter counterOf(String verdict) {
        return meters.counter("loadproof.verdicts", "verdict", verdict);
    }
}

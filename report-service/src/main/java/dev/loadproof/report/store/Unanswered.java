package dev.loadproof.report.store;

import static java.util.stream.Collectors.groupingBy;

import dev.loadproof.config.Setting;
import dev.loadproof.configuration.Config;
import dev.loadproof.model.ComparisonRef;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.option.TableOptions;
import dev.loadproof.model.outcome.Outcome;
import dev.loadproof.model.run.LoadEvent;
import dev.loadproof.model.run.Origin;
import dev.loadproof.platform.events.EventSink;
import dev.loadproof.platform.events.OutcomeWriter;
import dev.loadproof.platform.events.PlanEvents;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Ends the planned comparisons that no stage will answer, because a request or an outcome was lost on the way. Only the
 * store knows of those: the coordinator asks again for a pair's loads, but sees neither a sweep nor a load's proof.
 */
public final class Unanswered {

    /** A stage that has the comparison answers a cancel well within this. */
    private static final Duration AFTER_CANCEL = Duration.ofSeconds(15);

    /** The search for silent runs reads every plan. */
    private static final Duration BETWEEN_SEARCHES = Duration.ofMinutes(5);

    private static final String OPEN = """
        SELECT p.comparison_id, p.run_id, p.pair, p.source, coalesce(p.target, ''), p.attempt, r.origin
        FROM planned p JOIN run r ON r.run_id = p.run_id
        WHERE p.attempt > 0 AND NOT EXISTS (SELECT 1 FROM outcome o
            WHERE o.comparison_id = p.comparison_id AND o.attempt >= p.attempt AND o.verdict <> 'WAITING')
        """;

    private record Open(ComparisonRef ref, @Nullable Origin origin) {}

    private final Store store;
    private final Config config;
    private final EventSink sink;
    private final Instant startedAt;
    private Instant nextSearch = Instant.EPOCH;

    public Unanswered(Store store, Config config, EventSink sink, Instant startedAt) {
        this.store = store;
        this.config = config;
        this.sink = sink;
        this.startedAt = startedAt;
    }

    public void end(Instant now) {
        // The cancel of one table stays on record through a retry, which it does not concern.
        send(open("""
        AND p.run_id IN (SELECT run_id FROM run_control WHERE action = 'CANCEL')
        AND EXISTS (SELECT 1 FROM run_control c WHERE c.run_id = p.run_id AND c.action = 'CANCEL' AND c.given_at < ?
            AND (c.comparison_id = '' OR (c.comparison_id = p.comparison_id AND p.attempt = 1)))""", now.minus(AFTER_CANCEL)).stream().map(open -> Outcome.cancelled(open.ref)));
        if (now.isBefore(nextSearch)) {
            return;
        }
        nextSearch = now.plus(BETWEEN_SEARCHES);
        // While the services were down, no answer could come.
        Instant silentSince = now.minus(patience(config, null));
        if (silentSince.isBefore(startedAt)) {
            return;
        }
        open(
                        "AND r.started_at < ? AND p.run_id NOT IN (SELECT run_id FROM run_control WHERE action = 'PAUSE')",
                        silentSince)
                .stream()
                .collect(groupingBy(open -> open.ref.runId()))
                .forEach((runId, all) -> {
                    Instant lastNews = lastNewsOf(runId);
                    if (lastNews.plus(patience(config, all.get(0).origin)).isBefore(now)) {
                        send(
                                all.stream()
                                        .map(
                                                open -> Outcome.noProof(
                                                        open.ref,
                                                        Outcome.Why.ERROR,
                                                        "Nothing has been heard of this run since "
                                                                + lastNews.truncatedTo(ChronoUnit.SECONDS)
                                                                + ", so its request or its outcome was lost. Check the services, the dead letters and the retention of Kafka's topics, then retry the run.")));
                    }
                });
    }

    /** The longest that a comparison may rightly take: the wait for its twin, an outage, its fingerprint and its diff. */
    private static Duration patience(Config config, @Nullable Origin origin) {
        List<TableOptions> all = new ArrayList<>(List.of(config.topLevelOptions()));
        config.pairs().forEach(pair -> pair.allOptions().forEach(all::add));
        if (origin instanceof Origin.Asked asked) {
            all.add(TableOptions.of(Setting.ofRequest(asked.options()).plainMembers(List.of("time-limit"))));
        }
        return all.stream()
                .map(options -> options.get(TableOption.TIME_LIMIT)
                        .multipliedBy(2)
                        .plus(options.get(TableOption.WAIT_FOR_TWIN).orElse(Duration.ZERO)))
                .max(Comparator.naturalOrder())
                .orElseThrow()
                .plus(config.fingerprint().retryFor());
    }

    private Instant lastNewsOf(String runId) {
        return Store.timeOf(store.read(sql -> sql.number("""
        SELECT max(at) FROM (SELECT started_at AS at FROM run WHERE run_id = ?
            UNION ALL SELECT read_at FROM outcome WHERE run_id = ?
            UNION ALL SELECT given_at FROM run_control WHERE run_id = ?) news""", runId, runId, runId)));
    }

    private List<Open> open(String condition, Instant time) {
        return store.read(sql -> sql.list(
                (row, number) -> {
                    Origin origin = row.getString(7) == null ? null : PlanEvents.originIn(row.getString(7));
                    LoadEvent load = origin instanceof LoadEvent event ? event : null;
                    return new Open(
                            new ComparisonRef(
                                    row.getString(1),
                                    row.getString(2),
                                    row.getString(3),
                                    row.getString(4),
                                    row.getString(5),
                                    load == null ? null : load.loadId(),
                                    load == null ? null : load.batchId(),
                                    row.getInt(6)),
                            origin);
                },
                OPEN + condition,
                time));
    }

    private void send(Stream<Outcome.NoProof> outcomes) {
        sink.send(outcomes.map(OutcomeWriter::eventOf).toList());
    }
}

package dev.loadproof.report.store;

import static java.util.Objects.requireNonNullElse;

import dev.loadproof.config.Names;
import dev.loadproof.configuration.Config;
import dev.loadproof.model.Ids;
import dev.loadproof.report.result.Documents;
import dev.loadproof.report.result.History;
import dev.loadproof.report.result.Result;
import dev.loadproof.report.state.Check;
import dev.loadproof.report.state.PairState;
import dev.loadproof.report.state.Problem;
import dev.loadproof.report.state.TableState;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How each pair of tables stands, and what users can do about that. */
public record States(Store store) {
    private record Mute(String tableFolded, long endsAt, String reason) {}

    /** Takes in what an earlier version stored, and lets go of what the configuration no longer has. */
    public void open(Config config, Instant now) {
        store.write(sql -> {
            Feed.takeTurn(sql);
            new Tracker(store, sql).catchUp();
            new Departures(store, sql).removeUnconfigured(config, now);
        });
    }

    /** Without differing rows. */
    public List<TableState> all(Instant now) {
        return store
                .read(sql -> {
                    Map<String, Mute> mutes = sql
                            .list(Mute.class, "SELECT table_folded, ends_at, reason FROM mute WHERE ends_at > ?", now)
                            .stream()
                            .collect(Collectors.toMap(Mute::tableFolded, Function.identity()));
                    return sql.list(
                            (row, number) -> entryOf(
                                    ResultRows.in(row),
                                    Documents.JSON.readValue(row.getString("state"), PairState.class),
                                    mutes),
                            ResultRows.SELECT
                                    + ", s.state FROM pair_state s JOIN outcome o ON o.attempt_id = s.attempt_id");
                })
                .stream()
                .sorted(Comparator.comparing(TableState::result, Result.BY_NAME))
                .toList();
    }

    private static TableState entryOf(Result result, PairState state, Map<String, Mute> mutes) {
        Check.Ref began = state.began().orElseThrow();
        Optional<Mute> mute = Stream.of(result.source(), result.target())
                .filter(Objects::nonNull)
                .flatMap(side -> Stream.ofNullable(mutes.get(Names.fold(side))))
                .max(Comparator.comparingLong(Mute::endsAt));
        return new TableState(
                result,
                began.at(),
                new TableState.Began(began.comparisonId(), began.loadId(), began.batchId()),
                state.episode() == null ? null : state.episode().worsenedAt(),
                state.healedAt(),
                mute.map(found -> Store.timeOf(found.endsAt)).orElse(null),
                mute.map(Mute::reason).orElse(null));
    }

    /** The tables are named in lower case, as results name them. */
    public void mute(Collection<String> tables, Instant until, String reason) {
        store.write(sql -> {
            Feed.takeTurn(sql);
            store.batch(
                    "INSERT INTO mute (table_folded, ends_at, reason) VALUES (?, ?, ?) ON CONFLICT (table_folded) DO UPDATE SET ends_at = excluded.ends_at, reason = excluded.reason",
                    List.copyOf(tables),
                    table -> Store.row(table, until, reason));
        });
    }

    public void unmute(Collection<String> tables, Instant now) {
        store.write(sql -> {
            Feed.takeTurn(sql);
            store.batch(
                    "UPDATE mute SET ends_at = ? WHERE table_folded = ?",
                    List.copyOf(tables),
                    table -> Store.row(now, table));
            endMutes(sql, now);
        });
    }

    /** Has the alerts look again at the pairs whose mutes have run out. For use during the feed's turn. */
    public static void endMutes(Sql sql, Instant now) {
        queueForAlerts(
                sql,
                "EXISTS (SELECT 1 FROM mute m WHERE m.table_folded IN (s.source_folded, s.target_folded) AND m.ends_at <= ?)",
                now);
        sql.update("DELETE FROM mute WHERE ends_at <= ?", now);
    }

    static void queueForAlerts(Sql sql, String condition, Object... parameters) {
        sql.update("""
        INSERT INTO state_change (position, subject_id, attempt_id, state)
        SELECT (SELECT coalesce(max(position), 0) FROM state_change) + row_number() OVER (ORDER BY target), subject_id, attempt_id, state
        FROM pair_state s WHERE\s""" + condition, parameters);
    }

    /** Their history stays, and their next check starts a new state. */
    public void forget(List<TableState> tables, Instant now) {
        store.write(sql -> {
            Feed.takeTurn(sql);
            for (TableState table : tables) {
                for (CheckLog.Head head : CheckLog.heads(sql, "subject_id = ?", CheckLog.subjectOf(table.result()))) {
                    // The clock of whoever read the table may be ahead of this one.
                    new Departures(store, sql)
                            .remove(List.of(head), Ids.random(), Collections.max(List.of(now, head.newestAt())));
                }
            }
        });
    }

    /** The results of one table, newest first, with the times when it differed. */
    public History history(String table, List<Result> newestFirst, boolean truncated) {
        return History.of(table, newestFirst, truncated, result -> episodesOf(CheckLog.subjectOf(result)));
    }

    private List<History.Episode> episodesOf(String subject) {
        return store.read(sql -> sql.list(
                (row, number) -> {
                    Check ending =
                            row.getString(3) == null ? null : Documents.JSON.readValue(row.getString(3), Check.class);
                    return new History.Episode(
                            listed(Documents.JSON.readValue(row.getString(1), Check.class), row.getString(2)),
                            ending == null || ending.kind() == Check.Kind.DEPARTURE
                                    ? null
                                    : listed(ending, row.getString(4)),
                            ending == null ? null : ending.ref().at());
                },
                """
        SELECT b.document, bo.comparison_id, e.document, eo.comparison_id
        FROM pair_check b LEFT JOIN outcome bo ON bo.attempt_id = b.attempt_id
        LEFT JOIN pair_check e ON e.ends = b.attempt_id LEFT JOIN outcome eo ON eo.attempt_id = e.attempt_id
        WHERE b.subject_id = ? AND b.begins = 1 ORDER BY b.read_at DESC""",
                subject));
    }

    private static History.Check listed(Check check, @Nullable String comparisonId) {
        Check.Ref ref = check.ref();
        return new History.Check(
                requireNonNullElse(comparisonId, ref.comparisonId()),
                ref.loadId(),
                ref.batchId(),
                ref.verdict(),
                ref.at());
    }

    /** The runs that hold what is open for a configured pair, a loaded table or a pair checked since then, and so outlast their retention. */
    public Set<String> runsToKeep(Instant from) {
        return store
                .read(sql -> CheckLog.heads(
                        sql,
                        "attempt_id IS NOT NULL AND (pair IS NOT NULL OR (health <> 'SOUND' AND (source IS NULL OR newest_at >= ?)))",
                        from))
                .stream()
                .flatMap(head -> Stream.concat(
                        head.state().open().stream().map(Problem::ref),
                        Stream.ofNullable(head.state().last()).map(PairState.Last::ref)))
                .map(Check.Ref::runId)
                .collect(Collectors.toSet());
    }

    /** Removes the checks that no state and no recent episode needs, and the states whose results are gone. */
    public void prune(Instant before) {
        store.write(sql -> {
            Feed.takeTurn(sql);
            sql.update("UPDATE feed SET pruned_before = ? WHERE pruned_before < ?", before, before);
            String expired =
                    " FROM pair_state WHERE newest_at < ? AND NOT EXISTS (SELECT 1 FROM outcome o WHERE o.attempt_id = pair_state.attempt_id)";
            sql.update("DELETE FROM pair_check WHERE subject_id IN (SELECT subject_id" + expired + ")", before);
            sql.update("DELETE" + expired, before);
            sql.update(
                    "DELETE FROM table_state WHERE NOT EXISTS (SELECT 1 FROM pair_state s WHERE s.subject_id = table_state.subject_id)");
            sql.update(
                    "UPDATE pair_check SET begins = 0 WHERE begins = 1 AND attempt_id IN (SELECT ends FROM pair_check WHERE ends IS NOT NULL AND read_at < ?)",
                    before);
            sql.update("""
        DELETE FROM pair_check WHERE read_at < ? AND begins = 0 AND read_at < (SELECT max(kept.read_at) FROM pair_check kept
            WHERE kept.subject_id = pair_check.subject_id AND kept.read_at < ? AND kept.state IS NOT NULL)""", before, before);
        });
    }
}

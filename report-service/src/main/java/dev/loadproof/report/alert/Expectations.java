package dev.loadproof.report.alert;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.configuration.Config;
import dev.loadproof.configuration.Pair;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.report.result.Result;
import dev.loadproof.report.state.Sides;
import dev.loadproof.report.store.Sql;
import dev.loadproof.report.store.Store;
import dev.loadproof.schemas.Verdict;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Watches {@code expect-every}. A table that the configuration names is watched from the start, and one under a pattern
 * from its first verdict; until there is one, the pattern itself is.
 */
record Expectations(Config config) {
    /** What has had no verdict since when. */
    record Overdue(@Nullable String pair, String target, Instant since) {}

    private record Watch(String pair, String table, String target, Duration every) {}

    private record Row(String pair, String table, String target, long since) {}

    private static final String NONE = "";
    private static final String IS_DUE =
            "is_raised = 0 AND due_at < ? AND lower(target) NOT IN (SELECT lower(s.target) FROM mute m JOIN pair_state s ON m.table_folded IN (s.source_folded, s.target_folded))";
    private static final Set<String> VERDICTS = Set.of("MATCH", "MISMATCH", "ERROR", "UNPROVEN");

    /** Brings the watches into step with a configuration that may have changed. */
    void configure(Sql sql, Instant now) {
        for (Row row : rows(sql, "1 = 1")) {
            Optional<Duration> every = row.pair.equals(NONE)
                    ? config.topLevelOptions().get(TableOption.EXPECT_EVERY)
                    : pairNamed(row.pair)
                            .flatMap(pair -> watchOf(pair, namesOf(pair, row), row.target))
                            .map(Watch::every);
            every.ifPresentOrElse(
                    time -> sql.update(
                            "UPDATE expectation SET due_at = since + ? WHERE pair = ? AND table_name = ?",
                            time.toMillis() * 1000,
                            row.pair,
                            row.table),
                    () -> forget(sql, row.pair, row.table));
        }
        for (Pair pair : config.pairs()) {
            if (pair.isSweep() && pair.target() instanceof TableReference pattern) {
                for (String table : pair.tablesWithOptions()) {
                    watchOf(pair, List.of(table), pattern.sibling(table).toString())
                            .ifPresent(watch -> begin(sql, watch, now));
                }
                sql.list(
                                (row, number) ->
                                        watchOf(pair, tableNames(row.getString(1), row.getString(2)), row.getString(2)),
                                "SELECT source, target FROM pair_state WHERE pair = ? AND attempt_id IS NOT NULL",
                                pair.name())
                        .forEach(known -> known.filter(watch -> !watch.table.equals(NONE))
                                .ifPresent(watch -> begin(sql, watch, now)));
            }
            if (rows(sql, "pair = ?", String.valueOf(pair.name())).isEmpty()) {
                watchOf(pair, wholeOf(pair), pair.target().toString()).ifPresent(watch -> begin(sql, watch, now));
            }
        }
    }

    private static List<String> namesOf(Pair pair, Row row) {
        return row.table.equals(NONE) ? wholeOf(pair) : List.of(row.table);
    }

    private static List<String> wholeOf(Pair pair) {
        return tableNames(pair.source().toString(), pair.target().toString());
    }

    /** Notes a verdict, and tells whether it ends a silence that was reported. */
    boolean fulfil(Sql sql, Result result, Instant now) {
        Optional<Watch> watched = VERDICTS.contains(result.verdict()) ? watchOf(result) : Optional.empty();
        if (watched.isEmpty()) {
            return false;
        }
        Watch watch = watched.get();
        boolean wasRaised = !rows(sql, "pair = ? AND table_name IN (?, '') AND is_raised = 1", watch.pair, watch.table)
                .isEmpty();
        forget(sql, watch.pair, NONE);
        forget(sql, watch.pair, watch.table);
        begin(sql, watch, now);
        return wasRaised;
    }

    /** A table that has left the state is not expected again until it has had a verdict. */
    void stopWatching(Sql sql, Sides sides) {
        sql.update("DELETE FROM expectation WHERE target = ? AND table_name <> ''", sides.target());
    }

    boolean hasOverdue(Sql sql, Instant now) {
        return !due(sql, now).isEmpty();
    }

    /** Each silence is returned once. */
    List<Overdue> raiseOverdue(Sql sql, Instant now) {
        List<Row> due = due(sql, now);
        sql.update("UPDATE expectation SET is_raised = 1 WHERE " + IS_DUE, now);
        return due.stream()
                .map(row -> new Overdue(row.pair.equals(NONE) ? null : row.pair, row.target, Store.timeOf(row.since)))
                .toList();
    }

    private static List<Row> due(Sql sql, Instant now) {
        return rows(sql, IS_DUE, Store.micros(now));
    }

    private Optional<Watch> watchOf(Result result) {
        String name = result.pair();
        if (name != null) {
            return pairNamed(name)
                    .flatMap(pair -> watchOf(
                            pair,
                            pair.isSweep() ? tableNames(result.source(), result.target()) : wholeOf(pair),
                            result.target()));
        }
        // A table that is only proved against its files, which must exist to be expected again.
        return tableIn(result.target())
                .filter(table -> result.loadId() != null && !result.is(Verdict.ERROR))
                .filter(table -> config.pairs().stream().noneMatch(pair -> pair.mayCover(table)))
                .flatMap(table -> config.topLevelOptions().get(TableOption.EXPECT_EVERY))
                .map(every -> new Watch(NONE, Store.indexable(Names.fold(result.target())), result.target(), every));
    }

    /** A table goes by the name under which it has options, which may be either side's. */
    private static Optional<Watch> watchOf(Pair pair, List<String> names, String target) {
        String table = names.stream()
                .filter(name -> pair.tables().find(name).isPresent())
                .findFirst()
                .orElse(names.isEmpty() ? NONE : names.get(0));
        return pair.optionsFor(names)
                .get(TableOption.EXPECT_EVERY)
                .filter(every -> names.stream().noneMatch(pair::excludes))
                .map(every -> new Watch(
                        String.valueOf(pair.name()),
                        pair.isSweep() ? Store.indexable(Names.fold(table)) : NONE,
                        target,
                        every));
    }

    private Optional<Pair> pairNamed(String name) {
        return config.pairs().stream().filter(pair -> name.equals(pair.name())).findFirst();
    }

    private static List<String> tableNames(@Nullable String source, String target) {
        return Stream.of(target, source)
                .flatMap(side -> tableIn(side).stream())
                .map(TableReference::table)
                .toList();
    }

    private static Optional<TableReference> tableIn(@Nullable String side) {
        try {
            return side == null ? Optional.empty() : Optional.of(TableReference.parseOne(side));
        } catch (LoadproofException filesOrPattern) {
            return Optional.empty();
        }
    }

    private static void begin(Sql sql, Watch watch, Instant now) {
        sql.update(
                "INSERT INTO expectation (pair, table_name, target, since, due_at) VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
                watch.pair,
                watch.table,
                Store.indexable(watch.target),
                now,
                now.plus(watch.every));
    }

    private static void forget(Sql sql, String pair, String table) {
        sql.update("DELETE FROM expectation WHERE pair = ? AND table_name = ?", pair, table);
    }

    private static List<Row> rows(Sql sql, String condition, Object... parameters) {
        return sql.list(
                (row, number) -> new Row(row.getString(1), row.getString(2), row.getString(3), row.getLong(4)),
                "SELECT pair, table_name, target, since FROM expectation WHERE " + condition
                        + " ORDER BY pair, table_name",
                parameters);
    }
}

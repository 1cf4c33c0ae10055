package dev.loadproof.report.store;

import dev.loadproof.config.Names;
import dev.loadproof.configuration.Config;
import dev.loadproof.configuration.Pair;
import dev.loadproof.configuration.TableChoice;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.model.run.Origin;
import dev.loadproof.report.result.Result;
import dev.loadproof.report.state.Check;
import dev.loadproof.report.state.Sides;
import dev.loadproof.schemas.Verdict;
import dev.loadproof.schemas.events.internal.RunPlanned;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Takes pairs of tables out of the state. For use during the feed's turn. */
record Departures(Store store, Sql sql) {
    private static final int BATCH = 500;

    void remove(List<CheckLog.Head> heads, String cause, Instant at) {
        for (int from = 0; from < heads.size(); from += BATCH) {
            new CheckLog(store, sql)
                    .add(
                            heads.subList(from, Math.min(heads.size(), from + BATCH)).stream()
                                    .map(head -> new CheckLog.Entry(
                                            head.subjectId(),
                                            Check.departure(cause, head.sides(), at.truncatedTo(ChronoUnit.MICROS))))
                                    .toList(),
                            true);
        }
    }

    /** Those that a retry found to be gone. An error that a retry replaces with a plan is ended by that plan's checks. */
    void removeRetired(RunPlanned plan) {
        for (String id : plan.getRetired()) {
            sql.find(Sql.document(Result.class), "SELECT document FROM outcome WHERE comparison_id = ?", id)
                    .filter(result -> Check.isTracked(result)
                            && (!result.is(Verdict.ERROR)
                                    || plan.getComparisonIds().isEmpty()))
                    .ifPresent(result -> remove(
                            CheckLog.heads(
                                    sql, "subject_id = ? AND attempt_id IS NOT NULL", CheckLog.subjectOf(result)),
                            plan.getRunId() + " " + plan.getAttempt(),
                            plan.getPlannedAt()));
        }
    }

    /** Those that a sweep of all its tables would have compared, had they been there on either side. */
    void removeUnswept(String runId, Origin.Asked asked, Instant plannedAt) {
        if (asked.every() != null || !asked.options().keySet().stream().allMatch(Departures::leavesTablesAlone)) {
            return;
        }
        List<Sides> planned = plannedIn(runId);
        List<TableReference> example =
                planned.isEmpty() ? List.of() : planned.get(0).tables();
        if (example.size() < 2
                || planned.stream().anyMatch(sides -> sides.tableName().equals(Sides.ANY_TABLE))) {
            return;
        }
        Predicate<Sides> isSwept;
        if (asked.pair() != null) {
            isSwept = sides -> Objects.equals(sides.pair(), planned.get(0).pair());
        } else {
            List<TableReference> patterns = new Sides(null, asked.source(), String.valueOf(asked.target())).tables();
            if (patterns.size() < 2 || !patterns.get(0).isPattern()) {
                return;
            }
            isSwept = sides -> IntStream.range(0, 2)
                    .allMatch(side -> patterns.get(side).mayName(sides.tables().get(side))
                            && sides.tables().get(side).table().equalsIgnoreCase(sides.tableName()));
        }
        Set<String> compared = subjectsOf(planned);
        List<CheckLog.Head> gone = sql
                .list(
                        (row, number) -> Map.entry(
                                row.getString(1), new Sides(row.getString(2), row.getString(3), row.getString(4))),
                        "SELECT subject_id, pair, source, target FROM pair_state WHERE attempt_id IS NOT NULL AND source IS NOT NULL ")
                .stream()
                .filter(state -> !compared.contains(state.getKey())
                        && liesBeside(state.getValue().tables(), example)
                        && isSwept.test(state.getValue()))
                .flatMap(state -> CheckLog.heads(sql, "subject_id = ?", state.getKey()).stream())
                .toList();
        remove(gone, runId, plannedAt);
    }

    /** Those that a request for some of a pair's tables has named, and that are on neither side. */
    void removeNamedInVain(String runId, Origin.Asked asked, Instant plannedAt) {
        if (asked.pair() == null
                || asked.options().size() != 1
                || !(asked.options().get(TableChoice.ONLY) instanceof List<?> names)) {
            return;
        }
        List<Sides> planned = plannedIn(runId);
        if (planned.stream().anyMatch(sides -> sides.tableName().equals(Sides.ANY_TABLE))) {
            return;
        }
        Set<String> named =
                names.stream().map(name -> Names.fold(String.valueOf(name))).collect(Collectors.toSet());
        Set<String> compared = subjectsOf(planned);
        remove(
                CheckLog.heads(sql, "pair = ? AND attempt_id IS NOT NULL", asked.pair()).stream()
                        .filter(head -> !compared.contains(head.subjectId())
                                && head.sides().tables().stream()
                                        .anyMatch(table -> named.contains(Names.fold(table.table()))))
                        .toList(),
                runId,
                plannedAt);
    }

    private List<Sides> plannedIn(String runId) {
        return sql.list(
                Sides.class, "SELECT pair, source, target FROM planned WHERE run_id = ? AND target IS NOT NULL", runId);
    }

    private static Set<String> subjectsOf(List<Sides> planned) {
        return planned.stream()
                .map(sides -> CheckLog.subjectOf(String.valueOf(sides.source()), sides.target()))
                .collect(Collectors.toSet());
    }

    private static boolean leavesTablesAlone(String key) {
        return Stream.of(TableOption.RENAME, TableOption.TRACK, TableOption.ONLY_KEYS)
                        .noneMatch(option -> option.key().equals(key))
                && TableOption.all().stream().anyMatch(option -> option.key().equals(key));
    }

    /** Whether both are tables, in the schemas of the example's. */
    private static boolean liesBeside(List<TableReference> tables, List<TableReference> example) {
        return tables.size() == 2
                && IntStream.range(0, 2)
                        .allMatch(side -> example.get(side)
                                .sibling(tables.get(side).table())
                                .equals(tables.get(side)));
    }

    /** Those of a configured pair that the configuration no longer tracks, under any name. */
    void removeUnconfigured(Config config, Instant now) {
        remove(
                CheckLog.heads(sql, "pair IS NOT NULL AND attempt_id IS NOT NULL").stream()
                        .filter(head -> Stream.concat(
                                        Stream.ofNullable(config.pairsByName()
                                                .get(head.sides().pair())),
                                        config.pairs().stream())
                                .noneMatch(pair -> tracks(pair, head.sides())))
                        .toList(),
                "configuration " + now,
                now);
    }

    private static boolean tracks(Pair pair, Sides sides) {
        List<TableReference> tables = sides.tables();
        List<String> names = tables.stream().map(TableReference::table).toList();
        boolean isItsOwn = tables.size() == 2
                ? pair.mayCompare(tables.get(0), tables.get(1))
                : Objects.equals(pair.name(), sides.pair());
        return isItsOwn && pair.optionsFor(names).get(TableOption.TRACK);
    }
}

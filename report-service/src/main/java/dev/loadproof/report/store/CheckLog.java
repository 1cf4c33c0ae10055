package dev.loadproof.report.store;

import dev.loadproof.config.Names;
import dev.loadproof.model.Ids;
import dev.loadproof.report.result.Documents;
import dev.loadproof.report.result.Result;
import dev.loadproof.report.state.Check;
import dev.loadproof.report.state.PairState;
import dev.loadproof.report.state.Sides;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The checks of each pair of tables, and the state that follows from them. For use during the feed's turn. */
record CheckLog(Store store, Sql sql) {
    /** A check of one pair of tables. */
    record Entry(String subjectId, Check check) {}

    /** @param sides as its latest check names them, with the pair that it was last checked as */
    record Head(String subjectId, Sides sides, Instant newestAt, PairState state) {}

    private record Step(String subjectId, Check check, PairState before, PairState after) {}

    private record Change(String subjectId, Check.Ref by, PairState state) {}

    private record Stored(Check check, @Nullable String state) {}

    /** A state with many problems is large, so it is kept for only one check in so many. */
    private static final int CHECKS_PER_LARGE_STATE = 32;

    /** The files of a table's loads are others each time, and count as one source. */
    static String subjectOf(Result result) {
        return subjectOf(result.provesLoad() ? "" : String.valueOf(result.source()), result.target());
    }

    static String subjectOf(String source, String target) {
        return Ids.derivedFrom(Names.fold(source), Names.fold(target));
    }

    static List<Head> heads(Sql sql, String condition, Object... parameters) {
        return sql.list(
                (row, number) -> new Head(
                        row.getString(1),
                        new Sides(row.getString(2), row.getString(3), row.getString(4)),
                        Store.timeOf(row.getLong(5)),
                        Documents.JSON.readValue(row.getString(6), PairState.class)),
                "SELECT subject_id, pair, source, target, newest_at, state FROM pair_state WHERE " + condition,
                parameters);
    }

    static List<Head> headsAmong(Sql sql, String column, Collection<String> values) {
        return values.isEmpty()
                ? List.of()
                : heads(
                        sql,
                        column + " IN (" + String.join(", ", Collections.nCopies(values.size(), "?")) + ")",
                        Store.row(values.toArray()).stream()
                                .filter(Objects::nonNull)
                                .toArray());
    }

    /** Takes up to a few thousand checks in any order, and repeats. With {@code alerts}, each change of state is queued for the alerts. */
    void add(List<Entry> entries, boolean alerts) {
        Map<String, List<Check>> bySubject = entries.stream()
                .collect(Collectors.groupingBy(
                        Entry::subjectId, LinkedHashMap::new, Collectors.mapping(Entry::check, Collectors.toList())));
        Map<String, Head> known = headsAmong(sql, "subject_id", bySubject.keySet()).stream()
                .collect(Collectors.toMap(Head::subjectId, Function.identity()));
        List<Step> steps = new ArrayList<>();
        List<Change> changes = new ArrayList<>();
        List<Head> heads = new ArrayList<>();
        bySubject.forEach((subject, checks) -> {
            Head head = known.get(subject);
            PairState before = head == null ? PairState.NONE : head.state;
            Instant earliest = Collections.min(checks, Check.ORDER).ref().at();
            boolean isLate = head != null && !earliest.isAfter(head.newestAt);
            List<Step> taken = isLate ? retraced(subject, checks, earliest) : stepsFrom(subject, before, checks);
            if (taken.isEmpty()) {
                return;
            }
            steps.addAll(taken);
            Step last = taken.get(taken.size() - 1);
            // What a late check would have changed in its time is over; only its effect on the present is news.
            (isLate ? List.of(new Step(subject, last.check, before, last.after)) : taken)
                    .stream()
                            .filter(CheckLog::isNews)
                            .forEach(step -> changes.add(new Change(subject, step.check.ref(), step.after)));
            heads.add(
                    new Head(subject, sidesAfter(head, taken), last.check.ref().at(), last.after));
        });
        storeSteps(steps);
        storeHeads(heads);
        if (alerts && !changes.isEmpty()) {
            AtomicLong position = new AtomicLong(sql.number("SELECT coalesce(max(position), 0) FROM state_change"));
            store.batch(
                    "INSERT INTO state_change (position, subject_id, run_id, attempt_id, state) VALUES (?, ?, ?, ?, ?)",
                    changes,
                    change -> withJson(
                            change.state,
                            position.incrementAndGet(),
                            change.subjectId,
                            change.by.runId(),
                            change.by.attemptId()));
        }
    }

    private static boolean isNews(Step step) {
        return step.before.health() != step.after.health()
                || !step.before.extent().equals(step.after.extent())
                || step.check.kind() == Check.Kind.DEPARTURE;
    }

    private static List<Step> stepsFrom(String subject, PairState start, List<Check> checks) {
        List<Step> steps = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        PairState state = start;
        for (Check check : checks.stream()
                .filter(check -> seen.add(check.id()))
                .sorted(Check.ORDER)
                .toList()) {
            PairState after = state.after(check);
            steps.add(new Step(subject, check, state, after));
            state = after;
        }
        return steps;
    }

    /** Goes through the checks again, from the last state that was kept before the earliest of the late ones. */
    private List<Step> retraced(String subject, List<Check> late, Instant earliest) {
        Instant prunedBefore = Store.timeOf(sql.number("SELECT pruned_before FROM feed"));
        Instant from = Collections.max(List.of(earliest, prunedBefore));
        Optional<Long> keptAt = sql.find(
                Long.class,
                "SELECT max(read_at) FROM pair_check WHERE subject_id = ? AND read_at < ? AND state IS NOT NULL",
                subject,
                from);
        List<Stored> stored = sql
                .list(
                        (row, number) ->
                                new Stored(Documents.JSON.readValue(row.getString(1), Check.class), row.getString(2)),
                        "SELECT document, state FROM pair_check WHERE subject_id = ? AND read_at >= ?",
                        subject,
                        keptAt.orElse(Long.MIN_VALUE))
                .stream()
                .sorted(Comparator.comparing(Stored::check, Check.ORDER))
                .dropWhile(step -> keptAt.isPresent() && step.state == null)
                .toList();
        PairState start =
                keptAt.isEmpty() ? PairState.NONE : Documents.JSON.readValue(stored.get(0).state, PairState.class);
        return stepsFrom(
                subject,
                start,
                Stream.concat(
                                stored.stream().skip(keptAt.isEmpty() ? 0 : 1).map(Stored::check),
                                late.stream().filter(check -> !check.ref().at().isBefore(from)))
                        .toList());
    }

    private static Sides sidesAfter(@Nullable Head head, List<Step> steps) {
        Sides sides = head == null ? steps.get(0).check.ref().sides() : head.sides;
        for (Step step : steps) {
            Check.Ref ref = step.check.ref();
            if (step.check.kind() == Check.Kind.DEPARTURE) {
                sides = new Sides(null, sides.source(), sides.target());
            } else if (step.check.kind() != Check.Kind.WITNESS) {
                String pair = ref.sides().pair();
                sides = new Sides(
                        pair != null ? pair : sides.pair(),
                        pair == null && ref.loadId() != null
                                ? null
                                : ref.sides().source(),
                        ref.sides().target());
            }
        }
        return sides;
    }

    private void storeSteps(List<Step> steps) {
        store.batch("""
        INSERT INTO pair_check (subject_id, check_id, read_at, kind, attempt_id, begins, ends, document, state) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
        ON CONFLICT (subject_id, check_id) DO UPDATE SET begins = excluded.begins, ends = excluded.ends, state = excluded.state""", steps, step -> {
            Check check = step.check;
            PairState.Episode before = step.before.episode();
            boolean differs = step.after.episode() != null;
            List<@Nullable Object> row = withJson(
                    check,
                    step.subjectId,
                    check.id(),
                    check.ref().at(),
                    check.kind().name(),
                    check.ref().attemptId(),
                    before == null && differs ? 1 : 0,
                    before != null && !differs ? before.began().attemptId() : null);
            boolean keepsState = step.after.open().size() <= 1 || check.id().hashCode() % CHECKS_PER_LARGE_STATE == 0;
            row.add(keepsState ? Documents.JSON.writeValueAsString(step.after) : null);
            return row;
        });
    }

    private void storeHeads(List<Head> heads) {
        store.batch("""
        INSERT INTO pair_state (subject_id, pair, source, target, source_folded, target_folded, attempt_id, health, since, newest_at, awaited_table, state)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
        ON CONFLICT (subject_id) DO UPDATE SET pair = excluded.pair, source = excluded.source, target = excluded.target,
            attempt_id = excluded.attempt_id, health = excluded.health, since = excluded.since, newest_at = excluded.newest_at,
            awaited_table = excluded.awaited_table, state = excluded.state""", heads, head -> {
            Sides sides = head.sides;
            PairState state = head.state;
            return withJson(
                    state,
                    head.subjectId,
                    sides.pair(),
                    sides.source(),
                    sides.target(),
                    sides.source() == null ? null : Names.fold(sides.source()),
                    Names.fold(sides.target()),
                    state.shown().map(Check.Ref::attemptId).orElse(null),
                    state.health().name(),
                    state.began().map(Check.Ref::at).orElse(null),
                    head.newestAt,
                    state.awaitsWitness() ? sides.tableName() : null);
        });
    }

    private static List<@Nullable Object> withJson(Object last, @Nullable Object... values) {
        List<@Nullable Object> row = Store.row(values);
        row.add(Documents.JSON.writeValueAsString(last));
        return row;
    }
}

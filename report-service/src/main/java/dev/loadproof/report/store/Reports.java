package dev.loadproof.report.store;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.run.Provenance;
import dev.loadproof.report.result.Evidence;
import dev.loadproof.report.result.Result;
import dev.loadproof.report.result.Run;
import dev.loadproof.schemas.Verdict;
import java.time.Instant;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The questions that the store answers. A result is shown only once all its differing rows have arrived. */
public record Reports(Store store, boolean readsRows) {

    /** Some results, and the cursor of the next page if there is one. */
    public record Page(List<Result> results, @Nullable String next) {}

    private static final Pattern CURSOR = Pattern.compile("(-?\\d{1,18})_(.+)");

    /** Leaves out the outcomes that a retry is replacing. */
    private static final String OF_RUN =
            " FROM whole_outcome o WHERE o.run_id = ? AND o.comparison_id = o.planned_id AND NOT EXISTS (SELECT 1 FROM planned p WHERE p.run_id = o.run_id AND p.comparison_id = o.comparison_id AND (p.attempt = 0 OR p.attempt > o.attempt))";

    public Reports(Store store) {
        this(store, true);
    }

    /** The same answers, without differing rows, and with no metrics but the control totals. */
    public Reports withoutRows() {
        return new Reports(store, false);
    }

    public Optional<Result> result(String comparisonId) {
        return withDifferences(select(
                        " FROM whole_outcome o WHERE comparison_id = ? OR attempt_id = ?",
                        Store.indexable(comparisonId),
                        Store.indexable(comparisonId)))
                .stream()
                .findFirst();
    }

    /** A run without its results. */
    public Optional<Run> run(String runId) {
        // The plan is read before the outcomes, which only ever arrive, so a run seen as ended has them all.
        record Head(
                String title,
                Instant startedAt,
                boolean isPlanned,
                long planned,
                @Nullable String action) {}
        return store.read(sql -> sql.find(
                        (row, number) -> new Head(
                                row.getString(1),
                                Store.timeOf(row.getLong(2)),
                                row.getBoolean(3),
                                row.getLong(4),
                                row.getString(5)),
                        """
  SELECT title, started_at,
    EXISTS (SELECT 1 FROM plan_chunk c WHERE c.run_id = run.run_id GROUP BY plan_id HAVING count(*) >= max(chunks)),
    (SELECT count(*) FROM planned p WHERE p.run_id = run.run_id AND p.attempt > 0),
    (SELECT action FROM run_control c WHERE c.run_id = run.run_id AND c.comparison_id = '')
  FROM run WHERE run_id = ?""",
                        Store.indexable(runId)))
                .map(head -> {
                    Map<String, Long> counts = countsByVerdict(runId);
                    boolean hasEnded = head.isPlanned
                            && !counts.containsKey(Verdict.WAITING.name())
                            && counts.values().stream()
                                            .mapToLong(Long::longValue)
                                            .sum()
                                    >= head.planned
                            && !lacksAnOutcome(runId);
                    Run.Status status = hasEnded
                            ? "CANCEL".equals(head.action) ? Run.Status.CANCELLED : Run.Status.COMPLETED
                            : "PAUSE".equals(head.action)
                                    ? Run.Status.PAUSED
                                    : head.isPlanned ? Run.Status.EXECUTING : Run.Status.PENDING;
                    return Run.of(runId, status, head.title, head.startedAt, head.planned, counts);
                });
    }
    /** The counts can add up too soon, when a run was planned twice with different comparisons. */
    private boolean lacksAnOutcome(String runId) {
        return store.read(
                sql -> sql.find(Boolean.class, """
 SELECT EXISTS (SELECT 1 FROM planned p WHERE p.run_id = ? AND p.attempt > 0
   AND NOT EXISTS (SELECT 1 FROM whole_outcome o WHERE o.comparison_id = p.comparison_id AND o.attempt >= p.attempt))""", Store.indexable(runId)).orElseThrow());
    }

    private Map<String, Long> countsByVerdict(String runId) {
        return store
                .read(sql -> sql.list(
                        (row, number) -> Map.entry(row.getString(1), row.getLong(2)),
                        "SELECT verdict, count(*)" + OF_RUN + " GROUP BY verdict",
                        Store.indexable(runId)))
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    public Optional<Run> runWithResults(String runId) {
        return run(runId).map(run -> {
            List<Result> results = select(OF_RUN, Store.indexable(runId)).stream()
                    .sorted(Result.BY_NAME)
                    .toList();
            return Run.of(runId, run.status(), run.title(), run.startedAt(), run.planned(), Run.countByVerdict(results))
                    .with(withDifferences(results))
                    .with(provenanceOf(runId));
        });
    }

    private Provenance provenanceOf(String runId) {
        return store
                .read(sql -> sql.list(
                        Sql.document(Provenance.class),
                        "SELECT provenance FROM plan_chunk WHERE run_id = ? AND provenance IS NOT NULL ORDER BY chunk, plan_id",
                        Store.indexable(runId)))
                .stream()
                .reduce(Provenance.NONE, Provenance::plus);
    }

    /** Newest first. */
    public Page results(ResultQuery query) {
        StringBuilder sql = new StringBuilder(" FROM whole_outcome o WHERE 1 = 1");
        List<@Nullable Object> parameters = new ArrayList<>();
        BiConsumer<String, List<?>> require = (condition, values) -> {
            sql.append(" AND (").append(condition).append(')');
            parameters.addAll(Store.row(values.toArray()));
        };
        Optional.ofNullable(query.loadId()).ifPresent(id -> require.accept("load_id = ?", List.of(id)));
        Optional.ofNullable(query.batchId()).ifPresent(id -> require.accept("batch_id = ?", List.of(id)));
        Optional.ofNullable(query.verdict()).ifPresent(verdict -> require.accept("verdict = ?", List.of(verdict)));
        Optional.ofNullable(query.since()).ifPresent(since -> require.accept("read_at >= ?", List.of(since)));
        Optional.ofNullable(query.table()).map(Names::fold).ifPresent(table -> requireTable(table, require));
        if (query.cursor() != null) {
            Matcher cursor = CURSOR.matcher(query.cursor());
            if (!cursor.matches()) {
                throw LoadproofException.invalid(
                        "The cursor is not one that this service gave out. Pass the \"next\" of the page before.");
            }
            require.accept(
                    "(read_at, comparison_id) < (?, ?)", List.of(Long.parseLong(cursor.group(1)), cursor.group(2)));
        }
        parameters.add(query.limit() + 1);
        List<Result> found = select(sql + " ORDER BY read_at DESC, comparison_id DESC LIMIT ?", parameters.toArray());
        if (found.size() <= query.limit()) {
            return new Page(withDifferences(found), null);
        }
        Result last = found.get(query.limit() - 1);
        return new Page(
                withDifferences(found.subList(0, query.limit())),
                Store.micros(last.readAt()) + "_" + last.comparisonId());
    }

    private static void requireTable(String table, BiConsumer<String, List<?>> require) {
        if (table.contains(":")) {
            require.accept("source_folded = ? OR target_folded = ?", List.of(table, table));
            return;
        }
        String escaped = table.replaceAll("[!%_]", "!$0");
        require.accept(
                "source_folded LIKE ? ESCAPE '!' OR target_folded LIKE ? ESCAPE '!' OR source_folded LIKE ? ESCAPE '!' OR target_folded LIKE ? ESCAPE '!' OR source_folded = ? OR target_folded = ?",
                List.of("%:" + escaped, "%:" + escaped, "%." + escaped, "%." + escaped, table, table));
    }

    private List<Result> select(String from, @Nullable Object... parameters) {
        return store.read(sql -> sql.list((row, number) -> ResultRows.in(row), ResultRows.SELECT + from, parameters));
    }

    /** Fetches each result's rows only as it is written out, so that a large run is never in memory whole. */
    private List<Result> withDifferences(List<Result> results) {
        return new AbstractList<>() {
            @Override
            public Result get(int index) {
                Result result = results.get(index);
                Predicate<TableOption<?>> isSet =
                        option -> result.scope().options().containsKey(option.key());
                if (!readsRows) {
                    return isSet.test(TableOption.METRICS)
                            ? result.with(differencesOf(result).controlTotals())
                            : result;
                }
                return !result.is(Verdict.MATCH)
                                || Stream.of(TableOption.LEVELS, TableOption.METRICS, TableOption.LIST_ACCEPTED)
                                        .anyMatch(isSet)
                        ? result.with(differencesOf(result))
                        : result;
            }

            @Override
            public int size() {
                return results.size();
            }
        };
    }

    private Evidence differencesOf(Result result) {
        return Evidence.joined(store.read(sql -> sql.list(
                Sql.document(Evidence.class),
                "SELECT differences FROM whole_outcome o JOIN difference_chunk c ON c.comparison_id = o.scan_id AND c.read_at = o.read_at WHERE o.attempt_id IN (?, ?) AND o.read_at = ? AND o.difference_chunks > 0 ORDER BY chunk",
                Store.indexable(result.comparisonId()),
                Store.indexable(Result.attemptId(result.comparisonId(), result.attempt())),
                result.readAt())));
    }
}

package dev.loadproof.report.store;

import dev.loadproof.config.Names;
import dev.loadproof.model.outcome.Scope;
import dev.loadproof.report.result.Documents;
import dev.loadproof.report.result.Evidence;
import dev.loadproof.report.result.Result;
import dev.loadproof.report.state.Check;
import dev.loadproof.report.state.PairState;
import dev.loadproof.report.state.Sides;
import dev.loadproof.schemas.Verdict;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Turns the results that have become whole into checks of their pairs. For use during the feed's turn. */
record Tracker(Store store, Sql sql) {
    private record Untracked(
            String attemptId,
            String subjectId,
            String untracked,
            int attempt,
            String scanId,
            long readAt,
            String document) {}

    private static final int BATCH = 500;
    private static final int MOST_WITNESSES = 2000;

    void catchUp() {
        CheckLog log = new CheckLog(store, sql);
        boolean hasReleased = false;
        List<Untracked> batch;
        do {
            batch = sql.list(Untracked.class, """
        SELECT attempt_id, subject_id, untracked, attempt, scan_id, read_at, document FROM whole_outcome
        WHERE untracked IS NOT NULL ORDER BY read_at LIMIT ?""", BATCH);
            hasReleased |= batch.stream().anyMatch(outcome -> !outcome.untracked.equals("NEW"));
            List<CheckLog.Entry> entries = batch.stream()
                    .flatMap(outcome ->
                            checkOf(outcome).map(check -> new CheckLog.Entry(outcome.subjectId, check)).stream())
                    .toList();
            log.add(withVanishedTables(entries), !hasReleased);
            log.add(witnessesAfter(entries), !hasReleased);
            store.batch(
                    "UPDATE outcome SET untracked = NULL WHERE attempt_id = ?",
                    batch,
                    outcome -> List.of(outcome.attemptId));
        } while (batch.size() == BATCH);
        if (hasReleased) {
            // Their history has had its alerts. Only where things stand now is held against what the receivers were
            // told.
            States.queueForAlerts(sql, "1 = 1");
        }
    }

    private Optional<Check> checkOf(Untracked outcome) {
        Result result = Documents.JSON.readValue(outcome.document, Result.class);
        result = result.asAttempt(result.comparisonId(), outcome.attempt, List.of(), false);
        if (!outcome.untracked.equals("NEW")) {
            return Check.ofReleased(result, outcome.untracked.equals("RELEASED_SOUND"));
        }
        return Check.of(
                !result.scope().options().containsKey(Scope.DIFFERENCES_LOCATED)
                        ? result
                        : result.with(Evidence.joined(sql.list(
                                Sql.document(Evidence.class),
                                "SELECT differences FROM difference_chunk WHERE comparison_id = ? AND read_at = ?",
                                outcome.scanId,
                                outcome.readAt))));
    }

    /** An announced table that does not exist is no typing mistake if some pair's state has it. */
    private List<CheckLog.Entry> withVanishedTables(List<CheckLog.Entry> entries) {
        Predicate<Check> isDoubtfulLoad = check ->
                check.kind() == Check.Kind.DOUBTFUL_ERROR && check.ref().loadId() != null;
        if (entries.stream().map(CheckLog.Entry::check).noneMatch(isDoubtfulLoad)) {
            return entries;
        }
        List<Sides> tracked =
                sql.list(Sides.class, "SELECT pair, source, target FROM pair_state WHERE attempt_id IS NOT NULL");
        return entries.stream()
                .map(entry -> isDoubtfulLoad.test(entry.check())
                                && tracked.stream().anyMatch(entry.check().ref().sides()::mayResolveTo)
                        ? new CheckLog.Entry(entry.subjectId(), entry.check().as(Check.Kind.ERROR))
                        : entry)
                .toList();
    }

    /**
     * An error from before planning stands under a pattern or a name as it was typed, where no verdict ever comes. So the
     * checks that show it to be over are copied there, whichever of the two has arrived first.
     */
    private List<CheckLog.Entry> witnessesAfter(List<CheckLog.Entry> entries) {
        List<CheckLog.Entry> candidates = new ArrayList<>(entries);
        entries.stream()
                .map(CheckLog.Entry::check)
                .filter(check -> check.ref().verdict().equals(Verdict.ERROR.name()))
                .min(Check.ORDER)
                .ifPresent(error -> candidates.addAll(sql.list(
                        (row, number) -> new CheckLog.Entry(
                                row.getString(1), Documents.JSON.readValue(row.getString(2), Check.class)),
                        "SELECT subject_id, document FROM pair_check WHERE read_at > ? AND kind IN ('NO_DIFFERENCE', 'MISMATCH') ORDER BY read_at LIMIT ?",
                        error.ref().at(),
                        MOST_WITNESSES)));
        Map<String, List<CheckLog.Entry>> byTable = new HashMap<>();
        candidates.stream()
                .filter(entry -> entry.check().reachedTables())
                .sorted(Comparator.comparing(CheckLog.Entry::check, Check.ORDER))
                .forEach(entry -> Stream.concat(
                                Stream.of(Sides.ANY_TABLE),
                                entry.check().ref().sides().tables().stream().map(table -> Names.fold(table.table())))
                        .distinct()
                        .forEach(name -> byTable.computeIfAbsent(name, first -> new ArrayList<>())
                                .add(entry)));
        List<CheckLog.Entry> witnesses = new ArrayList<>();
        for (CheckLog.Head head : CheckLog.headsAmong(sql, "awaited_table", byTable.keySet())) {
            PairState state = head.state();
            for (CheckLog.Entry candidate : byTable.getOrDefault(head.sides().tableName(), List.of())) {
                Check witness = candidate.check().as(Check.Kind.WITNESS);
                if (!candidate.subjectId().equals(head.subjectId())
                        && witness.ref().at().isAfter(head.newestAt())
                        && !state.after(witness).open().equals(state.open())) {
                    state = state.after(witness);
                    witnesses.add(new CheckLog.Entry(head.subjectId(), witness));
                }
            }
        }
        return witnesses;
    }
}

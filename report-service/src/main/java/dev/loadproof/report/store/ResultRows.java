package dev.loadproof.report.store;

import dev.loadproof.report.result.Documents;
import dev.loadproof.report.result.Result;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/** Reads results from the outcomes that a query calls o, with what only the store knows of them. */
public final class ResultRows {
    /** A load's own results are not stale for that load, whenever they were read. */
    static final String IS_STALE = """
        (EXISTS (SELECT 1 FROM run later WHERE later.loaded_table IN (o.source_folded, o.target_folded)
            AND later.started_at > o.read_at AND later.run_id <> o.run_id)
        OR EXISTS (SELECT 1 FROM pair_check later WHERE later.subject_id = o.subject_id
            AND later.read_at > o.read_at AND later.kind = 'MISMATCH'))""";

    /** To be followed by any further columns, and FROM. */
    public static final String SELECT = """
        SELECT o.document, o.comparison_id, o.attempt, o.planned_id, o.verdict <> 'WAITING' AND %s,
            CASE WHEN o.attempt > 1 THEN (SELECT string_agg(CAST(earlier.attempt AS TEXT), ',') FROM outcome earlier
                WHERE earlier.planned_id = o.planned_id AND earlier.comparison_id <> earlier.planned_id AND earlier.attempt < o.attempt) END""".formatted(IS_STALE);

    private ResultRows() {}

    public static Result in(ResultSet row) throws SQLException {
        String plannedId = row.getString(4);
        List<String> earlier = Stream.ofNullable(row.getString(6))
                .flatMap(attempts -> Stream.of(attempts.split(",", -1)))
                .map(Integer::valueOf)
                .sorted()
                .map(attempt -> Result.attemptId(plannedId, attempt))
                .toList();
        return Documents.JSON
                .readValue(row.getString(1), Result.class)
                .asAttempt(row.getString(2), row.getInt(3), earlier, row.getBoolean(5));
    }
}

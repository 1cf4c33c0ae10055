package dev.loadproof.report.alert;

import dev.loadproof.model.reference.FileReference;
import dev.loadproof.model.reference.Reference;
import dev.loadproof.platform.http.Caller;
import dev.loadproof.report.result.Documents;
import dev.loadproof.report.result.Result;
import dev.loadproof.report.store.Sql;
import dev.loadproof.report.store.Store;
import dev.loadproof.schemas.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Remembers what was last said about each pair of tables, so that only a change is said again. */
final class TableStates {
    private enum Health {
        SOUND,
        DIFFERS,
        UNCHECKED
    }

    /** A change, and the result that brought it. */
    record Change(Alert.Type type, Result result) {}

    private record Known(
            String subjectId,
            @Nullable String pair,
            @Nullable String source,
            String target) {}

    private final Sql sql;
    private final List<Known> unchecked;

    TableStates(Sql sql) {
        this.sql = sql;
        this.unchecked = new ArrayList<>(
                sql.list(
                        Known.class,
                        "SELECT subject_id, pair, source, target FROM table_state WHERE health = 'UNCHECKED' AND (source IS NULL OR target LIKE '%*%' OR target LIKE '%?%')"));
    }

    /** Goes by the current state, not by what has just arrived: that may be old, or cover a part of the table. */
    Optional<Change> update(String subjectId, Result arrived) {
        return sql.find(
                        (row, number) -> row.getString(1).equals(arrived.comparisonId())
                                ? arrived
                                : Documents.JSON.readValue(row.getString(2), Result.class),
                        "SELECT o.comparison_id, o.document FROM subject s JOIN outcome o ON o.comparison_id = s.comparison_id WHERE s.subject_id = ?",
                        subjectId)
                .filter(current -> !current.is(Verdict.WAITING) && !isOfSnapshots(current))
                .flatMap(current -> changeTo(subjectId, current).map(type -> new Change(type, current)));
    }

    /** Two states of one table are compared in order to see them differ. */
    private static boolean isOfSnapshots(Result result) {
        return result.pair() == null
                && Stream.of(result.source(), result.target())
                        .anyMatch(side -> side != null
                                && !side.equals(Caller.withoutSnapshot(side))
                                && !(Reference.parse(Caller.withoutSnapshot(side)) instanceof FileReference));
    }

    private Optional<Alert.Type> changeTo(String subjectId, Result current) {
        Health now = switch (Verdict.valueOf(current.verdict())) {
            case MATCH, UNPROVEN -> Health.SOUND;
            case MISMATCH -> Health.DIFFERS;
            default -> Health.UNCHECKED;
        };
        Optional<Health> before = sql.find(
                        String.class, "SELECT health FROM table_state WHERE subject_id = ?", subjectId)
                .map(Health::valueOf);
        if (now == Health.UNCHECKED && before.isEmpty() && current.pair() == null && current.loadId() == null) {
            // A typing mistake in a one-off comparison, which its author has seen.
            return Optional.empty();
        }
        remember(subjectId, current, now);
        boolean endsWiderError = now != Health.UNCHECKED && forgetWiderErrors(subjectId, current);
        if (now == before.orElse(Health.SOUND)) {
            return endsWiderError
                    ? Optional.of(now == Health.SOUND ? Alert.Type.RECOVERED : Alert.Type.RESUMED)
                    : Optional.empty();
        }
        return Optional.of(
                switch (now) {
                    case SOUND -> Alert.Type.RECOVERED;
                    case DIFFERS -> Alert.Type.MISMATCH;
                    case UNCHECKED -> Alert.Type.CANNOT_BE_CHECKED;
                });
    }

    private void remember(String subjectId, Result current, Health health) {
        sql.update(
                """
                INSERT INTO table_state (subject_id, pair, source, target, health, read_at) VALUES (?, ?, ?, ?, ?, ?)
                ON CONFLICT (subject_id) DO UPDATE
                SET pair = excluded.pair, source = excluded.source, health = excluded.health, read_at = excluded.read_at""",
                Store.row(
                                subjectId,
                                current.pair(),
                                current.source(),
                                current.target(),
                                health.name(),
                                current.readAt())
                        .toArray());
    }

    /** An error from before planning names a pattern or a load, not a pair of tables, so any later result of that sweep or table ends it. */
    private boolean forgetWiderErrors(String subjectId, Result result) {
        boolean forgot = false;
        for (Known error : unchecked) {
            boolean isOfThisSweep = error.source != null && error.pair != null && error.pair.equals(result.pair());
            boolean isOfThisLoad = error.source == null
                    && result.loadId() != null
                    && (error.target.equalsIgnoreCase(result.target())
                            || error.target.equalsIgnoreCase(result.source()))
                    && Objects.equals(error.pair, result.pair());
            if (!error.subjectId.equals(subjectId) && (isOfThisSweep || isOfThisLoad)) {
                forgot |= sql.update(
                                "DELETE FROM table_state WHERE subject_id = ? AND health = 'UNCHECKED' AND read_at < ?",
                                error.subjectId,
                                result.readAt())
                        > 0;
            }
        }
        return forgot;
    }
}

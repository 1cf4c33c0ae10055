package dev.loadproof.report.alert;

import static java.util.Objects.requireNonNullElse;

import dev.loadproof.config.Names;
import dev.loadproof.report.result.Documents;
import dev.loadproof.report.result.Result;
import dev.loadproof.report.state.Extent;
import dev.loadproof.report.state.Health;
import dev.loadproof.report.state.PairState;
import dev.loadproof.report.state.Sides;
import dev.loadproof.report.store.ResultRows;
import dev.loadproof.report.store.Sql;
import dev.loadproof.report.store.Store;
import dev.loadproof.schemas.Verdict;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Remembers what was last said about each pair of tables, so that only a change is said again. */
record Notices(Sql sql, String site, Instant now) {
    private record Change(
            long position, String subjectId, @Nullable String attemptId, String state) {}

    private record Told(Health health, @Nullable Extent extent) {}

    private static final int BATCH = 500;

    /** Takes a batch of the changes of state, in their order. {@code departed} gets the pairs that have no state any more. */
    List<Alert> take(Consumer<Sides> departed) {
        List<Alert> alerts = new ArrayList<>();
        List<Change> changes = sql.list(
                Change.class,
                "SELECT position, subject_id, attempt_id, state FROM state_change ORDER BY position LIMIT ?",
                BATCH);
        for (Change change : changes) {
            sql.find(Sides.class, "SELECT pair, source, target FROM pair_state WHERE subject_id = ?", change.subjectId)
                    .flatMap(sides -> alertFor(change, sides, departed))
                    .ifPresent(alerts::add);
        }
        if (!changes.isEmpty()) {
            sql.update("DELETE FROM state_change WHERE position <= ?", changes.get(changes.size() - 1).position);
        }
        return alerts;
    }

    private Optional<Alert> alertFor(Change change, Sides sides, Consumer<Sides> departed) {
        PairState state = Documents.JSON.readValue(change.state, PairState.class);
        Told told = sql.find(
                        (row, number) -> new Told(
                                Health.valueOf(row.getString(1)),
                                row.getString(2) == null
                                        ? null
                                        : Documents.JSON.readValue(row.getString(2), Extent.class)),
                        "SELECT health, extent FROM table_state WHERE subject_id = ?",
                        change.subjectId)
                .orElse(new Told(Health.SOUND, null));
        Optional<Result> shown = state.shown().flatMap(ref -> resultOf(ref.attemptId()));
        // An error from before planning ends with a result that stands under other names.
        Optional<Result> result =
                shown.or(() -> Optional.ofNullable(change.attemptId).flatMap(this::resultOf));
        if (result.isEmpty()) {
            sql.update("DELETE FROM table_state WHERE subject_id = ?", change.subjectId);
            departed.accept(sides);
            return Optional.empty();
        }
        Extent extent = state.extent();
        Extent known = state.episode() == null ? null : requireNonNullElse(told.extent, extent);
        boolean isMuted = isMuted(sql, result.get(), now) || isMuted(sql, sides.source(), sides.target(), now);
        Health health = isMuted ? told.health : state.health();
        if (health != told.health) {
            remember(
                    change.subjectId,
                    sides,
                    new Told(health, known == null || health != Health.DIFFERS ? known : extent.following(known)));
            Alert.Type type = switch (health) {
                case SOUND -> result.get().is(Verdict.MISMATCH) ? Alert.Type.RESUMED : Alert.Type.RECOVERED;
                case DIFFERS -> Alert.Type.MISMATCH;
                case UNCHECKED -> Alert.Type.CANNOT_BE_CHECKED;
            };
            return Optional.of(Alert.about(
                    type,
                    shown.isPresent() ? Sides.of(result.get()) : sides,
                    result.get(),
                    null,
                    beginningOf(state),
                    site,
                    now));
        }
        if (known != null && extent.isWorseThan(known)) {
            remember(change.subjectId, sides, new Told(health, extent.following(known)));
            return Optional.of(Alert.about(
                    Alert.Type.WORSENED,
                    Sides.of(result.get()),
                    result.get(),
                    extent.growthSince(known),
                    beginningOf(state),
                    site,
                    now));
        }
        if (!Objects.equals(known, told.extent)) {
            remember(change.subjectId, sides, new Told(health, known));
        }
        return Optional.empty();
    }

    private Alert.@Nullable Since beginningOf(PairState state) {
        return state.began()
                .filter(began -> state.health() != Health.SOUND)
                .map(began -> Alert.Since.of(
                        began,
                        resultOf(began.attemptId()).map(Result::comparisonId).orElse(began.attemptId()),
                        site))
                .orElse(null);
    }

    static boolean isMuted(Sql sql, Result result, Instant now) {
        return isMuted(sql, result.source(), result.target(), now);
    }

    private static boolean isMuted(Sql sql, @Nullable String source, String target, Instant now) {
        return sql.number(
                        "SELECT count(*) FROM mute WHERE table_folded IN (?, ?) AND ends_at > ?",
                        Store.row(Names.fold(String.valueOf(source)), Names.fold(target), now)
                                .toArray())
                > 0;
    }

    private Optional<Result> resultOf(String attemptId) {
        return sql.find(
                (row, number) -> ResultRows.in(row),
                ResultRows.SELECT + " FROM outcome o WHERE o.attempt_id = ?",
                Store.indexable(attemptId));
    }

    private void remember(String subjectId, Sides sides, Told told) {
        sql.update(
                """
        INSERT INTO table_state (subject_id, target, health, extent, read_at) VALUES (?, ?, ?, ?, ?)
        ON CONFLICT (subject_id) DO UPDATE SET health = excluded.health, extent = excluded.extent, read_at = excluded.read_at""",
                subjectId,
                sides.target(),
                told.health.name(),
                told.extent == null ? null : Documents.JSON.writeValueAsString(told.extent),
                now);
    }
}

package dev.loadproof.report.store;

import static java.util.Objects.requireNonNull;

import dev.loadproof.config.Names;
import dev.loadproof.model.Ids;
import dev.loadproof.report.result.OpenMismatch;
import dev.loadproof.report.result.Result;
import dev.loadproof.schemas.Verdict;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Keeps track of which result tells the present state of each pair of tables, whatever order results arrive in. */
final class CurrentStates {
    /** So many scans in a row that later loads overtook mean that the table cannot be checked. */
    private static final int MOST_OVERTAKEN = 3;

    private static final int MOST_LOOKED_AT = 1000;

    private CurrentStates() {}
    /** The files of a table's loads are others each time, and count as one source. */
    static String subjectOf(Result result) {
        return Ids.derivedFrom(
                result.provesLoad() ? "" : Names.fold(String.valueOf(result.source())), Names.fold(result.target()));
    }
    /** Takes results that have just been stored. Most are the newest of their subject and cover all of it, which needs no look at the others. */
    static void update(Store store, Sql sql, List<Result> results) {
        Map<Boolean, List<Result>> bySimplicity =
                results.stream().collect(Collectors.partitioningBy(OpenMismatch::coversAll));
        List<Result> simple = requireNonNull(bySimplicity.get(true));
        Set<String> toFold = new HashSet<>();
        int[] taken = store.batch(
                """
  INSERT INTO subject AS known (subject_id, comparison_id, newest_at) VALUES (?, ?, ?)
  ON CONFLICT (subject_id) DO UPDATE SET comparison_id = excluded.comparison_id, newest_at = excluded.newest_at
  WHERE excluded.newest_at > known.newest_at""",
                simple,
                result -> List.of(subjectOf(result), result.comparisonId(), Store.micros(result.readAt())));
        store.batch(
                "UPDATE outcome SET is_open = 0 WHERE subject_id = ? AND is_open = 1 AND read_at < ?",
                simple,
                result -> List.of(subjectOf(result), Store.micros(result.readAt())));
        IntStream.range(0, taken.length).filter(i -> taken[i] == 0).forEach(i -> toFold.add(subjectOf(simple.get(i))));
        requireNonNull(bySimplicity.get(false)).forEach(result -> toFold.add(subjectOf(result)));
        toFold.forEach(subject -> fold(sql, subject));
    }

    private static void fold(Sql sql, String subject) {

        String select = "SELECT document FROM outcome WHERE subject_id = ? ";
        List<Result> open =
                sql.list(Sql.document(Result.class), select + "AND is_open = 1 ORDER BY read_at DESC", subject);
        List<Result> results = sql.list(
                Sql.document(Result.class),
                select + "ORDER BY read_at DESC, attempt DESC, comparison_id LIMIT ?",
                subject,
                open.isEmpty() ? MOST_LOOKED_AT / 10 : MOST_LOOKED_AT);
        List<Result> stillOpen = new ArrayList<>();
        for (Result mismatch : open) {
            OpenMismatch unhealed = new OpenMismatch(mismatch);
            if (results.stream()
                    .filter(later -> later.readAt().isAfter(mismatch.readAt()))
                    .anyMatch(unhealed::isSettledBy)) {
                sql.update("UPDATE outcome SET is_open = 0 WHERE comparison_id = ?", mismatch.comparisonId());
            } else {
                stillOpen.add(mismatch);
            }
        }
        Optional<Result> current = current(results, stillOpen);
        if (current.isPresent()) {
            sql.update(
                    "INSERT INTO subject (subject_id, comparison_id, newest_at) VALUES (?, ?, ?) ON CONFLICT (subject_id) DO UPDATE SET comparison_id = excluded.comparison_id, newest_at = excluded.newest_at",
                    subject,
                    current.get().comparisonId(),
                    results.get(0).readAt());
        } else {
            sql.update("DELETE FROM subject WHERE subject_id = ?", subject);
        }
    }

    private static Optional<Result> current(List<Result> newestFirst, List<Result> openMismatches) {
        List<Result> ended = newestFirst.stream()
                .filter(result -> !result.is(Verdict.WAITING) && !result.is(Verdict.CANCELLED))
                .toList();
        if (ended.stream()
                        .takeWhile(result -> result.is(Verdict.SUPERSEDED))
                        .map(Result::readAt)
                        .distinct()
                        .count()
                >= MOST_OVERTAKEN) {
            return Optional.of(ended.get(0));
        }
        Optional<Result> latest =
                ended.stream().filter(result -> !result.is(Verdict.SUPERSEDED)).findFirst();
        return latest.filter(result -> result.is(Verdict.ERROR))
                .or(() -> openMismatches.stream().findFirst())
                .or(() -> latest)
                .or(() -> newestFirst.stream()
                        .filter(result -> result.is(Verdict.WAITING))
                        .findFirst());
    }
}

package dev.loadproof.report.result;

import static java.util.Objects.requireNonNullElse;

import dev.loadproof.model.outcome.Cause;
import dev.loadproof.model.outcome.MismatchKind;
import dev.loadproof.schemas.Verdict;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The mismatches of a run that share a cause. A table with several causes is in several groups.
 *
 * @param cause a column's cause, a kind of mismatch, or UNEXPLAINED for changed values that fit no pattern
 * @param tables how many pairs of tables have it
 * @param count changed cells, or rows for a kind; 0 where there is nothing to count
 */
public record CauseGroup(String cause, String title, long tables, long count, List<Member> members) {
    /** A column that has the cause, or a table if the cause is not a column's. */
    public record Member(
            String comparisonId,
            String target,
            @Nullable String column,
            long count,
            @Nullable String detail) {}

    private static final String UNEXPLAINED = "UNEXPLAINED";
    private static final Map<String, String> TITLES =
            new HashMap<>(Map.of(UNEXPLAINED, "Changed, with no one pattern"));

    static {
        Stream.of(Cause.values()).forEach(cause -> TITLES.put(cause.name(), cause.title));
        Stream.of(MismatchKind.values()).forEach(kind -> TITLES.put(kind.name(), kind.title));
    }

    /** The cause that spoils the most tables comes first. */
    public static List<CauseGroup> of(List<Result> results) {
        Map<String, List<Member>> byCause = new TreeMap<>();
        for (Result result : results) {
            if (result.is(Verdict.MISMATCH)) {
                collect(
                        result,
                        (cause, member) -> byCause.computeIfAbsent(cause, name -> new ArrayList<>())
                                .add(member));
            }
        }
        return byCause.entrySet().stream()
                .map(group -> new CauseGroup(
                        group.getKey(),
                        titleOf(group.getKey()),
                        group.getValue().stream()
                                .map(Member::comparisonId)
                                .distinct()
                                .count(),
                        group.getValue().stream().mapToLong(Member::count).sum(),
                        List.copyOf(group.getValue())))
                .sorted(Comparator.comparingLong(CauseGroup::tables)
                        .thenComparingLong(CauseGroup::count)
                        .reversed())
                .toList();
    }

    public static String titleOf(String cause) {
        return TITLES.getOrDefault(cause, cause);
    }

    private static void collect(Result result, BiConsumer<String, Member> add) {
        String id = result.comparisonId();
        for (Result.ChangedColumn column : result.columns()) {
            add.accept(
                    requireNonNullElse(column.cause(), UNEXPLAINED),
                    new Member(id, result.target(), column.name(), column.changed(), column.detail()));
        }
        for (String kind : result.kinds()) {
            if (!kind.equals("CHANGED_VALUES")) {
                add.accept(kind, new Member(id, result.target(), null, rowsOf(kind, result), null));
            } else if (result.columns().isEmpty()) {
                add.accept(UNEXPLAINED, new Member(id, result.target(), null, 0, null));
            }
        }
    }

    /** Surplus copies count as added or removed too, so beside other such rows neither share is known. */
    private static long rowsOf(String kind, Result result) {
        Result.Rows rows = result.rows();
        if (rows == null) {
            return 0;
        }
        boolean hasCopies = result.kinds().contains("DUPLICATES");
        boolean hasOthers =
                result.kinds().contains("MISSING_ROWS") || result.kinds().contains("EXTRA_ROWS");
        return switch (hasCopies && hasOthers ? "" : kind) {
            case "MISSING_ROWS" -> rows.removed();
            case "EXTRA_ROWS" -> rows.added();
            case "DUPLICATES" -> rows.added() + rows.removed();
            default -> 0;
        };
    }
}

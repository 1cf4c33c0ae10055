package dev.loadproof.comparison.diff;

import static java.util.stream.Collectors.joining;

import dev.loadproof.comparison.ColumnPair;
import dev.loadproof.comparison.Key;
import dev.loadproof.comparison.PreparedComparison;
import dev.loadproof.comparison.ReadTransactions;
import dev.loadproof.comparison.Side;
import dev.loadproof.comparison.rules.RuleEvaluator;
import dev.loadproof.model.outcome.UsedKey;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Kind;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Infers a key from the columns that usually are one, so that a change shows as a change and not as a loss and a gain. */
public final class KeyFinder {
    private static final int SAMPLE_ROWS = 20_000;
    private static final int MOST_CANDIDATES = 12;
    private static final Pattern ID_LIKE =
            Pattern.compile("(?s)(?i:(.*[_ -])?(id|key|no|number|code|uuid))|.*[a-z](Id|ID|Key)");

    private KeyFinder() {}

    /** A key passes when its values are distinct on one side; the other may be the one with duplicates. */
    public static Key infer(PreparedComparison comparison, ReadTransactions reads, RuleEvaluator evaluator) {
        List<List<ColumnPair>> candidates = candidates(comparison.columns(), comparison.sides(), evaluator);
        for (Side side : candidates.isEmpty() ? List.<Side>of() : comparison.sides()) {
            Optional<List<ColumnPair>> found = reads.inHand()
                    .map(rows -> candidates.stream()
                            .filter(candidate -> rows.isUnique(side.role(), candidate))
                            .findFirst())
                    .orElseGet(() -> firstUniqueInWarehouse(reads.of(side), side, candidates));
            if (found.isPresent()) {
                return new Key(found.get(), UsedKey.Origin.INFERRED);
            }
        }
        return Key.NONE;
    }

    /** The first usually passes, and each one tried costs a count of distinct values. */
    private static Optional<List<ColumnPair>> firstUniqueInWarehouse(
            Session session, Side side, List<List<ColumnPair>> candidates) {
        return firstUnique(session, side, candidates.subList(0, 1))
                .or(() -> firstUnique(session, side, candidates.subList(1, candidates.size())));
    }

    private static Optional<List<ColumnPair>> firstUnique(
            Session session, Side side, List<List<ColumnPair>> candidates) {
        if (candidates.isEmpty()) {
            return Optional.empty();
        }
        Uniqueness sample = Uniqueness.of(session, side, candidates, true);
        for (List<ColumnPair> candidate : sample.unique) {
            if (sample.rows < SAMPLE_ROWS
                    || !Uniqueness.of(session, side, List.of(candidate), false)
                            .unique
                            .isEmpty()) {
                return Optional.of(candidate);
            }
        }
        return Optional.empty();
    }

    private static List<List<ColumnPair>> candidates(
            List<ColumnPair> columns, List<Side> sides, RuleEvaluator evaluator) {
        List<ColumnPair> usable = IntStream.range(0, columns.size())
                .filter(i -> !evaluator.mayAccept(i))
                .mapToObj(columns::get)
                .filter(KeyFinder::canIdentify)
                .filter(column -> sides.stream()
                        .allMatch(side -> side.dialect()
                                .values()
                                .canGroupBy(column.on(side.role()).type())))
                .toList();
        Set<List<ColumnPair>> candidates = new LinkedHashSet<>();
        usable.stream()
                .filter(column -> column.name().equalsIgnoreCase("id"))
                .forEach(column -> candidates.add(List.of(column)));
        if (!usable.isEmpty()) {
            ColumnPair first = usable.get(0);
            candidates.add(List.of(first));
            usable.stream()
                    .filter(column -> ID_LIKE.matcher(column.name()).matches())
                    .limit(5)
                    .forEach(column -> candidates.add(List.of(column)));
            candidates.add(usable.subList(0, Math.min(2, usable.size())));
            usable.stream()
                    .skip(1)
                    .filter(column -> column.source().type().kind().hasDate())
                    .limit(3)
                    .forEach(column -> candidates.add(List.of(first, column)));
            candidates.add(usable.subList(0, Math.min(3, usable.size())));
        }
        return candidates.stream()
                .filter(candidate -> candidate.size() < columns.size())
                .limit(MOST_CANDIDATES)
                .toList();
    }

    /** Amounts and measures can be distinct by chance, and are what tends to change. */
    private static boolean canIdentify(ColumnPair column) {
        ColumnType type = column.source().type();
        return type.kind().isText()
                || type.kind().hasDate()
                || type.kind() == Kind.UUID
                || (type.kind().isExactNumber() && type.scale() == 0);
    }

    /** Which candidates have a different hash in every row that was read. */
    private record Uniqueness(long rows, List<List<ColumnPair>> unique) {

        static Uniqueness of(Session session, Side side, List<List<ColumnPair>> candidates, boolean ofSample) {
            UnaryOperator<String> from = values -> {
                String select = "SELECT " + values + " FROM " + side.rows();
                return "(" + (ofSample ? side.dialect().limited(select, SAMPLE_ROWS) : select) + ") lp_rows";
            };
            if (side.hashes().isEmpty()) {
                return byGrouping(session, side, candidates, from);
            }
            String hashes = IntStream.range(0, candidates.size())
                    .mapToObj(
                            i -> side.hashes().orElseThrow().nativeHash(side.operands(candidates.get(i))) + " AS h" + i)
                    .collect(joining(", "));
            String counts = IntStream.range(0, candidates.size())
                    .mapToObj(i -> ", count(DISTINCT h" + i + ")")
                    .collect(joining());
            return session.one("SELECT count(*)" + counts + " FROM " + from.apply(hashes), row -> {
                long rows = row.getLong(1);
                List<List<ColumnPair>> unique = new ArrayList<>();
                for (int i = 0; i < candidates.size() && rows > 0; i++) {
                    if (row.getLong(i + 2) == rows) {
                        unique.add(candidates.get(i));
                    }
                }
                return new Uniqueness(rows, unique);
            });
        }
        /** For an engine that cannot hash. Stops at the first candidate that passes. */
        private static Uniqueness byGrouping(
                Session session, Side side, List<List<ColumnPair>> candidates, UnaryOperator<String> from) {
            long rows = session.count(from.apply("1 AS one"));
            return new Uniqueness(
                    rows,
                    candidates.stream()
                            .filter(candidate -> rows > 0
                                    && rows
                                            == session.count("(SELECT DISTINCT * FROM "
                                                    + from.apply(IntStream.range(0, candidate.size())
                                                            .mapToObj(
                                                                    i -> side.toTextSql(candidate.get(i)) + " AS k" + i)
                                                            .collect(joining(", ")))
                                                    + ") lp_keys"))
                            .limit(1)
                            .toList());
        }
    }
}

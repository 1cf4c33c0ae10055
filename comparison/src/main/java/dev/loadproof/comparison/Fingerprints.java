package dev.loadproof.comparison;

import static java.util.stream.Collectors.joining;

import dev.loadproof.warehouse.HashSql;
import dev.loadproof.warehouse.HashSql.Staged;
import dev.loadproof.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** The fingerprints of many comparisons, from one statement per warehouse. */
public final class Fingerprints {
    /** Tables whose rows are put together by UNION ALL, so that their common hash expression is prepared only once. */
    private record Stack(Warehouse warehouse, int width, String hash) {}

    private record Member(Side side, String select) {
        static Member of(int slot, Side side, String values) {
            return new Member(side, "SELECT " + slot + ", " + values + " FROM " + side.rows());
        }
    }

    private Fingerprints() {}

    /** Each comparison's source, then its target. */
    public static List<Fingerprint> of(List<PreparedComparison> comparisons, ReadTransactions reads) {
        List<Member> queries = new ArrayList<>();
        Map<Stack, List<Member>> stacks = new LinkedHashMap<>();
        Fingerprint[] found = new Fingerprint[2 * comparisons.size()];
        int slot = 0;
        for (PreparedComparison comparison : comparisons) {
            for (Side side : comparison.sides()) {
                // A single pair is never stacked: it may be the retry of a stacked statement that failed.
                Optional<Staged> staged = comparisons.size() == 1
                        ? Optional.empty()
                        : comparison.hashing().staged(side, comparison.hashed());
                if (staged.isEmpty()) {
                    queries.add(Member.of(slot, side, Fingerprint.sql(comparison, side)));
                } else {
                    Staged hash = staged.get();
                    stacks.computeIfAbsent(
                                    new Stack(side.warehouse(), hash.parts().size(), hash.ofParts()),
                                    first -> new ArrayList<>())
                            .add(Member.of(slot, side, String.join(", ", hash.parts())));
                    // Without rows it will have no group.
                    found[slot] = Fingerprint.EMPTY;
                }
                slot++;
            }
        }
        stacks.forEach((stack, members) -> queries.add(new Member(members.get(0).side, select(stack, members))));
        reads.union(
                queries.stream().map(Member::side).toList(),
                (side, place) -> queries.get(place).select,
                row -> found[row.getInt(1)] = Fingerprint.read(row, 2));
        return List.of(found);
    }

    private static String select(Stack stack, List<Member> members) {
        HashSql sql = members.get(0).side.hashes().orElseThrow();
        return "SELECT slot, count(*), "
                + sql.castToText(sql.sumOfHashes(stack.hash)) + " FROM "
                + members.stream().map(Member::select).collect(joining("\nUNION ALL ", "(", ")"))
                + IntStream.range(0, stack.width)
                        .mapToObj(Staged::nameOf)
                        .collect(joining(", ", " AS stacked (slot, ", ")"))
                + " GROUP BY slot";
    }
}

package dev.loadproof.comparison;

import static java.util.stream.Collectors.joining;

import dev.loadproof.model.Role;
import dev.loadproof.warehouse.HashSql;
import dev.loadproof.warehouse.HashSql.Staged;
import dev.loadproof.warehouse.Warehouse;
import java.sql.ResultSet;
import java.sql.SQLException;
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

    private final List<Member> queries = new ArrayList<>();
    private final Fingerprint[] found;

    public Fingerprints(List<PreparedComparison> comparisons) {
        Map<Stack, List<Member>> stacks = new LinkedHashMap<>();
        found = new Fingerprint[2 * comparisons.size()];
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
    }

    /** Each row of theirs is to be given to {@link #take}. */
    public List<Query> queries() {
        return queries.stream()
                .map(query -> new Query(query.side.warehouse(), query.select))
                .toList();
    }

    public void take(ResultSet row) throws SQLException {
        found[row.getInt(1)] = Fingerprint.read(row, 2);
    }

    /** Of the comparison at that place in the list. */
    public Fingerprint of(int comparison, Role role) {
        return found[2 * comparison + role.index()];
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

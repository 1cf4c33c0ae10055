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
        static Member of(AlikeSides alike, String values) {
            return new Member(alike.side(), "SELECT " + alike.slot() + ", " + values + " FROM " + alike.rows());
        }
    }

    private final List<Member> queries = new ArrayList<>();
    private final Fingerprint[] found;

    public Fingerprints(List<PreparedComparison> comparisons) {
        Map<Stack, List<Member>> stacks = new LinkedHashMap<>();
        found = new Fingerprint[2 * comparisons.size()];
        // A single pair is never stacked: it may be the retry of a stacked statement that failed.
        boolean mayStack = comparisons.size() > 1;
        for (AlikeSides alike : AlikeSides.of(
                comparisons,
                comparison ->
                        mayStack && stagedHash(comparison, comparison.source()).isPresent())) {
            Optional<Staged> staged = mayStack ? stagedHash(alike.comparison(), alike.side()) : Optional.empty();
            if (staged.isEmpty()) {
                queries.add(Member.of(alike, Fingerprint.sql(alike.comparison(), alike.side())));
            } else {
                Staged hash = staged.get();
                stacks.computeIfAbsent(
                                new Stack(alike.side().warehouse(), hash.parts().size(), hash.ofParts()),
                                first -> new ArrayList<>())
                        .add(Member.of(alike, String.join(", ", hash.parts())));
                // Without rows a side will have no group.
                alike.slots().forEach(slot -> found[slot] = Fingerprint.EMPTY);
            }
        }
        stacks.forEach((stack, members) -> queries.add(new Member(members.get(0).side, select(stack, members))));
    }

    private static Optional<Staged> stagedHash(PreparedComparison comparison, Side side) {
        return comparison.hashing().staged(side, comparison.hashed());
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

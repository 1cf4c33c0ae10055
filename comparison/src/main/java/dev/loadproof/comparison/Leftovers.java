package dev.loadproof.comparison;

import static java.util.stream.Collectors.joining;

import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.ledger.Ledger;
import dev.loadproof.warehouse.ledger.LedgerEntry;
import dev.loadproof.warehouse.load.Source;
import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Operand;
import java.util.List;
import java.util.stream.IntStream;

/** Looks in the table for rows that a load should have deleted, without the loader's own SQL or its counts. */
record Leftovers(PreparedComparison comparison, Session session, Ledger ledger, LedgerEntry entry) {
    long count() {
        LedgerEntry.Vacated vacated = entry.details().vacated();
        if (vacated == null) {
            return 0;
        }
        String condition = vacated.where();
        return condition == null
                ? deletedKeysAmong(vacated.key())
                : Math.max(
                        0,
                        session.count(comparison.target().where(condition).rows())
                                - entry.details().rowsToProve());
    }

    /** A key that is masked or has been dropped is not compared, which by itself rules out a match. */
    private long deletedKeysAmong(List<String> names) {
        List<ColumnPair> key = names.stream()
                .flatMap(name -> comparison.pairing().find(name).stream())
                .toList();
        if (key.size() < names.size()) {
            return 0;
        }
        String deletes = session.dialect().nameOf(ledger.proofRows(entry)) + " t WHERE "
                + session.dialect().quote(Source.DELETES);
        return session.count("(" + select(key, comparison.source()) + deletes + " INTERSECT "
                + select(key, comparison.target()) + comparison.target().rows() + ") k");
    }

    private static String select(List<ColumnPair> key, Side side) {
        return IntStream.range(0, key.size())
                .mapToObj(i -> textOf(key.get(i), side) + " AS k" + i)
                .collect(joining(", ", "SELECT ", " FROM "));
    }

    /** Where the two sides would spell one value differently, both are spelled in the table's type. */
    private static String textOf(ColumnPair column, Side side) {
        ColumnType held = column.target().type();
        return column.domain().hasOneSpelling()
                ? side.toTextSql(column)
                : side.dialect()
                        .values()
                        .toTextSql(Operand.of("CAST(" + side.valueOf(column) + " AS " + held + ")", held));
    }
}

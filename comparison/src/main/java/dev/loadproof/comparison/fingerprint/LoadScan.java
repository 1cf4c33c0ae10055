package dev.loadproof.comparison.fingerprint;

import dev.loadproof.comparison.Buckets;
import dev.loadproof.comparison.Coverage;
import dev.loadproof.comparison.Hashing;
import dev.loadproof.comparison.Key;
import dev.loadproof.comparison.NearLoadedRows;
import dev.loadproof.comparison.PreparedComparison;
import dev.loadproof.comparison.ReadTransactions;
import dev.loadproof.model.Role;
import dev.loadproof.model.outcome.CellValues;
import dev.loadproof.model.outcome.Outcome;
import dev.loadproof.model.outcome.StageResult;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.SpillTable;
import dev.loadproof.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The statements that prove a load. */
final class LoadScan {
    /** How the loaded rows stand in the table.
     *
     * @param copies how many of the table's rows are the same as a loaded one */
    private record Presence(long loaded, long found, long copies, long inTable) {}

    private LoadScan() {}

    static StageResult of(Scan scan, ReadTransactions reads, Warehouse scratch) {
        PreparedComparison comparison = scan.comparison();
        Coverage coverage = Coverage.of(comparison, reads);
        if (coverage instanceof Coverage.Superseded superseded) {
            return Outcome.noProof(scan.request().ref(), Outcome.Why.SUPERSEDED, superseded.reason());
        }
        if (coverage instanceof Coverage.Proved proved) {
            List<String> remark = List.of("This load was proved at " + proved.readAt() + ". Nothing was read again.");
            return scan.agreed(
                    proved.readAt(),
                    proved.rows(),
                    proved.rows(),
                    scan.details(reads, coverage, remark, CellValues.NONE));
        }
        if (!(coverage instanceof Coverage.LoadedRows loaded)) {
            Buckets whole = new Buckets(comparison, reads, Key.NONE, 0);
            return scan.ofWholeTable(
                    reads,
                    whole.rows(Role.SOURCE),
                    whole.rows(Role.TARGET),
                    whole.differing().isEmpty(),
                    CellValues.NONE,
                    null);
        }
        Presence rows = presenceOf(comparison, reads, scratch);
        boolean grewWrongly = loaded.leftovers() > 0
                || loaded.otherRows().stream().anyMatch(others -> rows.inTable != others + rows.loaded);
        if (rows.found != rows.loaded || grewWrongly || comparison.pairing().fails()) {
            return scan.suspected(reads, coverage, rows.loaded, rows.inTable, grewWrongly, null);
        }
        List<String> warnings = new ArrayList<>(comparison.warnings(1, 1));
        if (rows.loaded == 0) {
            warnings.add("The load brought no rows.");
        } else if (rows.copies > rows.loaded) {
            warnings.add("The table holds " + (rows.copies - rows.loaded)
                    + " more copies of the files' rows than the files do; other loads may have brought them.");
        }
        return scan.agreed(
                reads.takenAt(), rows.loaded, rows.found, scan.details(reads, coverage, warnings, CellValues.NONE));
    }

    private static Presence presenceOf(PreparedComparison comparison, ReadTransactions reads, Warehouse scratch) {
        Hashing hashing = comparison.hashing();
        if (comparison.isInOneWarehouse() && hashing.isInSql()) {
            return lookUp(
                    reads.of(comparison.target()),
                    Stream.of(comparison.source(), NearLoadedRows.in(comparison))
                            .map(side -> "SELECT " + hashing.hash(side, comparison.columns()) + " AS row_hash FROM "
                                    + side.rows())
                            .toList(),
                    comparison.target().rows());
        }
        try (Session session = scratch.write(reads.context())) {
            try (SpillTable spill = session.engine().spillTable(session, 1)) {
                comparison
                        .sides()
                        .forEach(side -> hashing.forEachHash(
                                reads.of(side),
                                side,
                                comparison.columns(),
                                hash -> spill.add(side.role().index(), new String[] {hash})));
            }
            String hashes = "SELECT c0 AS row_hash FROM " + SpillTable.NAME + " WHERE side = ";
            return lookUp(session, List.of(hashes + 0, hashes + 1), SpillTable.NAME + " WHERE side = 1");
        }
    }
    /** Looks for each loaded row among the table's, as many times as it was loaded. */
    private static Presence lookUp(Session session, List<String> hashes, String table) {
        String sql = """
  WITH loaded AS (SELECT row_hash, count(*) AS copies FROM (%s) s GROUP BY 1)
  SELECT sum(copies), sum(least(copies, found)), sum(found), (SELECT count(*) FROM %3$s) FROM (
    SELECT max(l.copies) AS copies, count(h.row_hash) AS found
    FROM loaded l LEFT JOIN (%2$s) h ON h.row_hash = l.row_hash GROUP BY l.row_hash) j""".formatted(hashes.get(0), hashes.get(1), table);
        return session.one(sql, row -> new Presence(row.getLong(1), row.getLong(2), row.getLong(3), row.getLong(4)));
    }
}

package dev.loadproof.fingerprint.hash;

import dev.loadproof.comparison.Buckets;
import dev.loadproof.comparison.Coverage;
import dev.loadproof.comparison.Hashing;
import dev.loadproof.comparison.Key;
import dev.loadproof.comparison.PreparedComparison;
import dev.loadproof.comparison.ReadTransactions;
import dev.loadproof.model.Role;
import dev.loadproof.schemas.Verdict;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.SpillTable;
import dev.loadproof.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.specific.SpecificRecord;
import org.apache.avro.specific.SpecificRecordBase;

/** The statements that prove a load. */
final class LoadScan {
    /** How the loaded rows stand in the table.
     *
     * @param copies how many of the table's rows are the same as a loaded one */
    private record Presence(long loaded, long found, long copies, long inTable) {}

    private LoadScan() {}

    static SpecificRecord of(Job job, ReadTransactions reads, Warehouse scratch) {
        PreparedComparison comparison = job.comparison();
        Coverage coverage = Coverage.of(comparison, reads);
        if (coverage instanceof Coverage.Superseded superseded) {
            return job.request().subject().failed(Verdict.SUPERSEDED, superseded.reason());
        }
        if (coverage instanceof Coverage.Proved proved) {
            SpecificRecordBase again = job.passed(
                    reads,
                    coverage,
                    proved.rows(),
                    List.of("This load was proved at " + proved.readAt() + ". Nothing was read again."));
            again.put("readAt", proved.readAt());
            return again;
        }
        if (!(coverage instanceof Coverage.LoadedRows loaded)) {
            Buckets whole = new Buckets(comparison, reads, Key.NONE, 0);
            return job.judged(
                    reads,
                    whole.rows(Role.SOURCE),
                    whole.rows(Role.TARGET),
                    whole.differing().isEmpty());
        }
        Presence rows = presenceOf(comparison, reads, scratch);
        boolean grewWrongly = loaded.otherRows().stream().anyMatch(others -> rows.inTable != others + rows.loaded);
        if (rows.found != rows.loaded || grewWrongly || comparison.pairing().fails()) {
            return job.mismatched(reads, coverage, rows.loaded, rows.inTable, grewWrongly);
        }
        List<String> warnings = new ArrayList<>(comparison.warnings(1, 1));
        if (rows.loaded == 0) {
            warnings.add("The load brought no rows.");
        } else if (rows.copies > rows.loaded) {
            warnings.add("The table holds " + (rows.copies - rows.loaded)
                    + " more copies of the files' rows than the files do; other loads may have brought them.");
        }
        return job.passed(reads, coverage, rows.loaded, warnings);
    }

    private static Presence presenceOf(PreparedComparison comparison, ReadTransactions reads, Warehouse scratch) {
        Hashing hashing = comparison.hashing();
        if (comparison.isInOneWarehouse() && hashing.isInSql()) {
            return lookUp(
                    reads.of(comparison.target()),
                    comparison.sides().stream()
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

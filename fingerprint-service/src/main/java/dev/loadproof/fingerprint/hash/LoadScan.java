package dev.loadproof.fingerprint.hash;

import dev.loadproof.comparison.Comparison;
import dev.loadproof.comparison.Coverage;
import dev.loadproof.comparison.Snapshot;
import dev.loadproof.schemas.Verdict;
import java.util.List;
import org.apache.avro.specific.SpecificRecord;

/** The statements that prove a load. */
final class LoadScan {
    private LoadScan() {}

    static SpecificRecord of(Job job, Snapshot snapshot) {
        Coverage coverage = Coverage.of(job.comparison(), snapshot);
        if (coverage instanceof Coverage.Superseded superseded) {
            return job.subject().failed(Verdict.SUPERSEDED, superseded.reason());
        }
        return coverage instanceof Coverage.LoadedRows loaded
                ? ofAppend(job, loaded, snapshot)
                : Scans.ofWholeTables(List.of(job), snapshot).get(0);
    }

    /** Looks for each row of the files among the table's, as many times as the files have it. */
    private static SpecificRecord ofAppend(Job job, Coverage.LoadedRows coverage, Snapshot snapshot) {
        Comparison comparison = job.comparison();
        String sql = """
                WITH loaded AS (SELECT %s AS row_hash, count(*) AS copies FROM %s GROUP BY 1),
                found AS (SELECT row_hash, count(*) AS copies FROM (SELECT %s AS row_hash FROM %s) AS hashes
                          WHERE row_hash IN (SELECT row_hash FROM loaded) GROUP BY 1)
                SELECT sum(loaded.copies), sum(least(loaded.copies, coalesce(found.copies, 0))), sum(found.copies),
                       (SELECT count(*) FROM %4$s)
                FROM loaded LEFT JOIN found ON found.row_hash = loaded.row_hash""".formatted(
                        comparison.source().hash(comparison.columns()),
                        comparison.source().rows(),
                        comparison.target().hash(comparison.columns()),
                        comparison.target().rows());
        return snapshot.of(comparison.target()).one(sql, row -> {
            long inFiles = row.getLong(1);
            long surplusCopies = row.getLong(3) - inFiles;
            long inTable = row.getLong(4);
            boolean grewWrongly = coverage.otherRows().stream().anyMatch(others -> inTable != others + inFiles);
            if (row.getLong(2) != inFiles || grewWrongly || comparison.pairing().fails()) {
                return job.mismatched(snapshot.takenAt(), coverage, inFiles, inTable, grewWrongly);
            }
            List<String> warnings = inFiles == 0
                    ? List.of("The files hold no rows.")
                    : surplusCopies > 0
                            ? List.of(
                                    "The table holds " + surplusCopies
                                            + " more copies of the files' rows than the files do; other loads may have brought them.")
                            : List.of();
            return job.matched(snapshot.takenAt(), coverage, inFiles, warnings);
        });
    }
}

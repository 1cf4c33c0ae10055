package dev.loadproof.fingerprint.hash;

import dev.loadproof.comparison.Comparison;
import dev.loadproof.comparison.Coverage;
import dev.loadproof.comparison.Fingerprint;
import dev.loadproof.comparison.Side;
import dev.loadproof.comparison.Snapshot;
import dev.loadproof.schemas.Verdict;
import dev.loadproof.warehouse.Session;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.apache.avro.specific.SpecificRecord;

/** The statements that fingerprint tables. */
final class Scans {
    private Scans() {}

    /** One statement per warehouse for all the jobs, each of which must cover its whole table. */
    static List<SpecificRecord> ofWholeTables(List<Job> jobs, Snapshot snapshot) {
        Map<Session, StringJoiner> statements = new LinkedHashMap<>();
        int slot = 0;
        for (Job job : jobs) {
            for (Side side : job.comparison().sides()) {
                statements
                        .computeIfAbsent(snapshot.of(side), session -> new StringJoiner("\nUNION ALL "))
                        .add("SELECT " + slot++ + ", "
                                + Fingerprint.sql(side, job.comparison().columns()) + " FROM " + side.rows());
            }
        }
        Fingerprint[] found = new Fingerprint[slot];
        statements.forEach((session, sql) ->
                session.forEach(sql.toString(), row -> found[row.getInt(1)] = Fingerprint.read(row, 2)));
        return IntStream.range(0, jobs.size())
                .mapToObj(i -> jobs.get(i).outcome(snapshot.takenAt(), found[2 * i], found[2 * i + 1]))
                .toList();
    }

    static SpecificRecord ofLoad(Job job, Snapshot snapshot) {
        Coverage coverage = Coverage.of(job.comparison(), snapshot);
        if (coverage instanceof Coverage.Superseded superseded) {
            return job.subject().failed(Verdict.SUPERSEDED, superseded.reason());
        }
        return coverage instanceof Coverage.LoadedRows loaded
                ? ofAppend(job, loaded, snapshot)
                : ofWholeTables(List.of(job), snapshot).get(0);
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

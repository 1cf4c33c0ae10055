package dev.loadproof.fingerprint.hash;

import dev.loadproof.comparison.Fingerprint;
import dev.loadproof.comparison.Side;
import dev.loadproof.comparison.Snapshot;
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
}

package dev.loadproof.testkit.snowflake;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Time travel: a copy of a table is kept before each change, with the time at which the change was committed. */
final class History {
    private record Version(List<String> table, String copy, Instant until) {}

    private final List<Version> versions = new ArrayList<>();
    private final Map<List<String>, Instant> created = new HashMap<>();
    private final Map<String, Instant> statements = new HashMap<>();
    private Instant last = Instant.EPOCH;
    private int copies;

    /** Never the same millisecond twice. */
    synchronized Instant now() {
        Instant clock = Instant.now().truncatedTo(ChronoUnit.MILLIS);
        last = clock.isAfter(last) ? clock : last.plusMillis(1);
        return last;
    }

    synchronized String nextCopy() {
        return "history.main.copy" + copies++;
    }

    /** Also what it looks like when the retention period has passed. */
    synchronized void begins(List<String> table) {
        created.put(table, now());
    }

    synchronized Instant createdAt(List<String> table) {
        return created.getOrDefault(table, Instant.EPOCH);
    }

    /** Only DML moves it, since the documentation promises no more. */
    synchronized long lastChangeOf(List<List<String>> tables) {
        return versions.stream()
                .filter(version -> tables.contains(version.table))
                .mapToLong(version -> version.until.toEpochMilli() * 1_000_000)
                .max()
                .orElse(0);
    }

    synchronized void committed(Map<List<String>, String> copiesBefore, List<String> queryIds) {
        Instant at = now();
        copiesBefore.forEach((table, copy) -> versions.add(new Version(table, copy, at)));
        queryIds.forEach(id -> statements.put(id, at));
    }

    synchronized Instant timeOf(String queryId) {
        return Optional.ofNullable(statements.get(queryId))
                .orElseThrow(() -> new Reply.Failure(709, "02000", "Statement " + queryId + " not found"));
    }

    synchronized String tableAt(List<String> table, Instant time) {
        if (time.isAfter(now())) {
            throw new Reply.Failure(708, "02000", "Future data is not yet available for table " + table.get(2) + ".");
        }
        if (!time.isAfter(created.getOrDefault(table, Instant.EPOCH))) {
            throw new Reply.Failure(
                    707,
                    "02000",
                    "Time travel data is not available for table " + table.get(2)
                            + ". The requested time is either beyond"
                            + " the allowed time travel period or before the object creation time.");
        }
        return versions.stream()
                .filter(version -> version.table.equals(table) && version.until.isAfter(time))
                .map(Version::copy)
                .findFirst()
                .orElse(Tokens.encode(table));
    }
}

package dev.loadproof.model.run;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a run was planned from and what it left out, as an auditor would ask. Runs of earlier versions have none of it.
 *
 * @param configChecksum the SHA-256 of loadproof.yml; null if there was no such file
 * @param tablesNotChosen how many of the pair's tables the request passed over, as with --table
 */
public record Provenance(
        @Nullable String version,
        @Nullable String configChecksum,
        List<Connection> connections,
        List<ExcludedTable> excludedTables,
        @Nullable Long tablesNotChosen) {
    public static final Provenance NONE = new Provenance(null, null, List.of(), List.of(), null);

    public Provenance {
        connections = requireNonNullElse(connections, List.of());
        excludedTables = requireNonNullElse(excludedTables, List.of());
    }

    /** A database as its driver describes it, without any secret. */
    public record Connection(
            String name,
            String engine,
            String version,
            @Nullable String host,
            @Nullable String database,
            @Nullable String user) {}

    /**
     * A table that a sweep found and did not compare.
     *
     * @param pattern the entry of exclude-tables; null for a partition whose rows are compared as its parent's
     */
    public record ExcludedTable(String table, @Nullable String pattern) {}

    /** For a run that was planned in parts, or again by a retry, which may have met another configuration. */
    public Provenance plus(Provenance later) {
        return new Provenance(
                both(version, later.version),
                both(configChecksum, later.configChecksum),
                Stream.concat(connections.stream(), later.connections.stream())
                        .distinct()
                        .toList(),
                Stream.concat(excludedTables.stream(), later.excludedTables.stream())
                        .distinct()
                        .toList(),
                tablesNotChosen != null ? tablesNotChosen : later.tablesNotChosen);
    }

    private static @Nullable String both(@Nullable String one, @Nullable String other) {
        return one == null
                ? other
                : other == null || List.of(one.split(", ", -1)).contains(other) ? one : one + ", " + other;
    }

    public Provenance excluding(List<ExcludedTable> tables) {
        return new Provenance(version, configChecksum, connections, tables, tablesNotChosen);
    }
}

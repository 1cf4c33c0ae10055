package dev.loadproof.configuration;

import static java.util.Objects.requireNonNull;

import dev.loadproof.config.Names;
import dev.loadproof.model.reference.Address;
import dev.loadproof.model.reference.Database;
import dev.loadproof.model.reference.TableReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Translates between OpenLineage's datasets and the tables of the configured connections, by names alone. */
public final class DatasetNames {
    /** A table, a file or a topic, as OpenLineage names it. */
    public record Dataset(String namespace, String name) {}

    /** The producer of the events that we send. */
    public static final String PRODUCER = "urn:loadproof";

    /** Quotes that a producer has kept from the SQL, around a part of a name. */
    private static final Pattern QUOTES = Pattern.compile("(?<=^|\\.)[\"`\\[]|[\"`\\]](?=\\.|$)");

    private final Map<String, Address> addresses = new LinkedHashMap<>();
    private final Map<String, Set<String>> connectionsByNamespace = new HashMap<>();

    public DatasetNames(Config config) {
        for (Database connection : config.connections()) {
            Address own = Address.of(connection);
            // Those in the file come first: they are there because producers use them.
            List<String> namespaces = Stream.concat(
                            config.lineage().namespacesOf(connection.name()).stream(), own.namespaces().stream())
                    .toList();
            addresses.put(connection.name(), new Address(namespaces, own.database()));
            namespaces.forEach(namespace -> connectionsByNamespace
                    .computeIfAbsent(Address.canonical(namespace), first -> new LinkedHashSet<>())
                    .add(connection.name()));
        }
    }

    public Set<String> connectionsWith(String namespace) {
        return connectionsByNamespace.getOrDefault(Address.canonical(namespace), Set.of());
    }

    /** With the connection's lineage-namespaces too. */
    public Address addressOf(String connection) {
        return requireNonNull(addresses.get(connection));
    }

    /**
     * The tables that a name could mean, the likeliest first. There can be several, since producers join the parts with
     * dots and do not quote a dot within one.
     */
    public List<TableReference> readingsOf(String datasetName, String connection) {
        String name = QUOTES.matcher(datasetName).replaceAll("");
        String database = addressOf(connection).database();
        List<TableReference> readings = new ArrayList<>();
        if (database != null && Names.fold(name).startsWith(Names.fold(database) + ".")) {
            String rest = name.substring(database.length() + 1);
            for (int dot = rest.indexOf('.'); dot >= 0; dot = rest.indexOf('.', dot + 1)) {
                readings.add(
                        new TableReference(connection, null, rest.substring(0, dot), rest.substring(dot + 1), false));
            }
            if (readings.isEmpty()) {
                // Spark puts the database before a name that has no schema.
                readings.add(new TableReference(connection, null, database, rest, false));
                readings.add(new TableReference(connection, null, null, rest, false));
            }
        } else {
            String[] parts = name.split("\\.", 3);
            int count = parts.length;
            readings.add(new TableReference(
                    connection,
                    count == 3 ? parts[0] : null,
                    count >= 2 ? parts[count - 2] : null,
                    parts[count - 1],
                    false));
        }
        readings.removeIf(table ->
                Stream.of(table.database(), table.schema(), table.table()).anyMatch(""::equals));
        return readings;
    }

    /** Empty if the connection is not configured. */
    public Optional<Dataset> datasetOf(TableReference table) {
        return new Names<>(addresses.entrySet(), Map.Entry::getKey)
                .find(table.connection())
                .map(known -> new Dataset(
                        known.getValue().namespaces().stream().findFirst().orElse("loadproof://" + known.getKey()),
                        Stream.of(
                                        table.database() == null
                                                ? known.getValue().database()
                                                : table.database(),
                                        table.schema(),
                                        table.table())
                                .filter(Objects::nonNull)
                                .collect(Collectors.joining("."))));
    }
}

package dev.loadproof.load.lineage;

import dev.loadproof.config.Json;
import dev.loadproof.configuration.Config;
import dev.loadproof.configuration.DatasetNames;
import dev.loadproof.configuration.DatasetNames.Dataset;
import dev.loadproof.load.announce.Coverage;
import dev.loadproof.model.reference.Address;
import dev.loadproof.model.reference.Database;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.Warehouses;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;

/** Finds the paired tables that an output is, or else says what the configuration lacks. It serves one batch of outputs. */
public final class OutputMatcher {
    /** Why an output matched nothing, and the line of loadproof.yml that would match it. */
    public record Advice(String reason, String yaml) {}

    private final Config config;
    private final DatasetNames names;
    private final Coverage coverage;

    public OutputMatcher(Config config, Warehouses warehouses) {
        this.config = config;
        this.names = new DatasetNames(config);
        this.coverage = new Coverage(config, warehouses);
    }

    /** More than one if several connections lead to its database. */
    public List<TableReference> tablesOf(RunNote.Output output) {
        return output.names().stream()
                .flatMap(dataset -> names.connectionsWith(dataset.namespace()).stream()
                        .flatMap(connection -> covered(dataset, connection).stream()))
                .distinct()
                .toList();
    }

    private Optional<TableReference> covered(Dataset dataset, String connection) {
        return names.readingsOf(dataset.name(), connection).stream()
                .flatMap(table -> coverage.of(table).stream())
                .findFirst();
    }

    /** For an output that is no paired table. */
    public Advice adviceFor(RunNote.Output output) {
        return output.names().stream()
                .flatMap(dataset -> names.connectionsWith(dataset.namespace()).stream()
                        .flatMap(connection -> names.readingsOf(dataset.name(), connection).stream()
                                .limit(1)))
                // Several connections can share a server, each with its own database.
                .min(Comparator.comparing(table -> table.database() != null))
                .map(this::toAddPair)
                .orElseGet(() -> toAddNamespace(output.dataset()));
    }

    private Advice toAddPair(TableReference table) {
        String database = names.addressOf(table.connection()).database();
        String elsewhere = table.database() == null || database == null
                ? ""
                : " The connection " + table.connection() + " is to the database " + database
                        + ", so this one may need a connection of its own.";
        return new Advice(
                "No pair covers the table. Add this under pairs, with what it should equal as its source." + elsewhere,
                table.table().replaceAll("(?U)\\W", "_") + ": {source: \"SOURCE\", target: "
                        + Json.write(table.toString()) + "}");
    }

    private Advice toAddNamespace(Dataset dataset) {
        String scheme = StringUtils.substringBefore(Address.canonical(dataset.namespace()), ":") + ":";
        List<String> connections =
                config.connections().stream().map(Database::name).toList();
        Optional<String> likeliest = connections.stream()
                .filter(connection -> covered(dataset, connection).isPresent())
                .findFirst()
                .or(() -> connections.stream()
                        .filter(connection -> names.addressOf(connection).namespaces().stream()
                                .anyMatch(known -> known.startsWith(scheme)))
                        .findFirst());
        List<String> namespaces =
                new ArrayList<>(likeliest.map(config.lineage()::namespacesOf).orElse(List.of()));
        namespaces.add(dataset.namespace());
        return new Advice(
                "No connection has the namespace. Add this under the connection that leads there"
                        + likeliest.map(name -> ", probably " + name).orElse("") + ", and restart.",
                Database.LINEAGE_NAMESPACES + ": " + Json.write(namespaces));
    }
}

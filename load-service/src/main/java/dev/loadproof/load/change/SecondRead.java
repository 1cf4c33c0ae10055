package dev.loadproof.load.change;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.load.Source;
import dev.loadproof.warehouse.load.Writer;
import dev.loadproof.warehouse.types.Column;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Files that only the warehouse can reach have no reading of ours to be checked against, so it reads them again. */
record SecondRead(Writer writer, Source source, Map<String, Column> destinations, LoadOptions options) {
    /** Returns what the result should say of it. */
    String requireEqual(TableReference stage, TableReference again) {
        Optional<Boolean> byQuery = source.agreesWithAQuery(name -> !options.isVolatile(name));
        if (byQuery.isEmpty()) {
            source.stage(again, destinations, false);
        }
        if (!byQuery.orElseGet(() -> fingerprintOf(stage).equals(fingerprintOf(again)))) {
            throw LoadproofException.invalid(
                    "A second read of the files gave other rows than the first. Try again when nothing is writing to them, or load a local copy.");
        }
        return "The staged rows were checked against a second read of the remote files, by "
                + (byQuery.isPresent() ? "a query." : "the same COPY, since no query could read them alike.");
    }

    private String fingerprintOf(TableReference table) {
        List<Column> columns = destinations.entrySet().stream()
                .filter(column -> !options.isVolatile(column.getKey()))
                .map(Map.Entry::getValue)
                .toList();
        return TableHash.of(writer, table, columns);
    }
}

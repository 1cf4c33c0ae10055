package dev.loadproof.load.change;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.load.Source;
import dev.loadproof.warehouse.load.Writer;
import dev.loadproof.warehouse.types.Column;
import java.util.List;
import java.util.Map;

/** Files that only the warehouse can reach have no reading of ours to be checked against, so it reads them again. */
record SecondRead(Writer writer, Source source, Map<String, Column> destinations, LoadOptions options) {
    static final String NOTE = "The staged rows were checked against a second read of the remote files.";

    void requireEqual(TableReference stage, TableReference again) {
        source.stage(again, destinations, false);
        if (!fingerprintOf(stage).equals(fingerprintOf(again))) {
            throw LoadproofException.invalid(
                    "A second read of the files gave other rows than the first. Try again when nothing is writing to them.");
        }
    }

    private String fingerprintOf(TableReference table) {
        List<Column> columns = destinations.entrySet().stream()
                .filter(column -> !options.isVolatile(column.getKey()))
                .map(Map.Entry::getValue)
                .toList();
        return TableHash.of(writer, table, columns);
    }
}

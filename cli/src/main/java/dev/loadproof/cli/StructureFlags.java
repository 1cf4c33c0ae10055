package dev.loadproof.cli;

import dev.loadproof.configuration.YamlFile;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that declare a table's structure. */
final class StructureFlags {
    @Option(
            names = "--structure",
            paramLabel = "FILE",
            description = "YAML that declares the table's columns, types and tags.")
    private @Nullable Path file;

    @Option(
            names = "--type",
            paramLabel = "NAME=TYPE",
            description = "The type of a column that is created, as in amount='decimal(12,2)'. Repeatable.")
    private @Nullable Map<String, String> types;

    Request addTo(Request request) {
        return request.with(
                        "structure",
                        file == null
                                ? null
                                : YamlFile.read(file, System.getenv()).plain())
                .with("types", types);
    }
}

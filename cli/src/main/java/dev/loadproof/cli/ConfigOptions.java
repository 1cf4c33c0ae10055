package dev.loadproof.cli;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.configuration.Config;
import dev.loadproof.model.reference.Database;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

final class ConfigOptions {
    @Option(
            names = "--config",
            paramLabel = "FILE",
            description = "The configuration (default: loadproof.yml in the working directory, if there is one).")
    private @Nullable Path file;

    @Option(
            names = "--connection",
            paramLabel = "NAME=JDBC_URL",
            description = "Add or replace a connection, as in wh=jdbc:duckdb:warehouse.duckdb. Repeatable.")
    private List<String> connections = new ArrayList<>();

    Config read() {
        return Config.read(
                file, connections.stream().map(ConfigOptions::connectionIn).toList());
    }

    private static Database connectionIn(String option) {
        int split = option.indexOf('=');
        if (split < 0 || option.startsWith("jdbc:")) {
            throw LoadproofException.invalid(
                    "--connection needs a name before the URL, as in --connection wh=jdbc:duckdb:warehouse.duckdb.");
        }
        return new Database(option.substring(0, split), option.substring(split + 1), null, null);
    }
}

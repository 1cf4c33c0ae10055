package dev.loadproof.cli;

import dev.loadproof.testkit.Databases;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A folder with a DuckDB warehouse, the connection wh, and a way to run commands on it. */
record Workspace(Path folder) {

    String url() {
        return "jdbc:duckdb:" + folder.resolve("wh.duckdb");
    }

    void sql(String... statements) {
        Databases.execute(url(), statements);
    }

    /** The first column of the query's rows, as text. */
    List<String> query(String sql) {
        return Databases.query(url(), sql);
    }

    /** Writes a file and returns its path. */
    String file(String name, String content) {
        try {
            Files.createDirectories(folder.resolve(name).getParent());
            return Files.writeString(folder.resolve(name), content).toString();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    CommandResult run(String... arguments) {
        return CommandResult.of(Stream.concat(Stream.of(arguments), Stream.of("--connection", "wh=" + url()))
                .toList());
    }

    CommandResult json(String... arguments) {
        return run(Stream.concat(Stream.of(arguments), Stream.of("--format", "json"))
                .toArray(String[]::new));
    }
}

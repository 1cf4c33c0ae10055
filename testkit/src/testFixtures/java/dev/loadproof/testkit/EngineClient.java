package dev.loadproof.testkit;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Runs a script as a user would: with psql or DuckDB's shell, in a session whose settings are awkward, going on after an error. */
public final class EngineClient {

    /** The errors are empty if every statement ran. */
    public record Ended(String output, String errors) {}

    private EngineClient() {}

    public static Ended run(String jdbcUrl, String script) {
        try {
            Path folder = Files.createTempDirectory("loadproof-script");
            ProcessBuilder client = new ProcessBuilder(commandFor(jdbcUrl))
                    .redirectInput(
                            Files.writeString(folder.resolve("in"), script).toFile())
                    .redirectOutput(folder.resolve("out").toFile())
                    .redirectError(folder.resolve("err").toFile());
            client.environment()
                    .putAll(Map.of(
                            "TZ",
                            "Asia/Kathmandu",
                            "PGCLIENTENCODING",
                            "LATIN1",
                            "PGOPTIONS",
                            "-c standard_conforming_strings=off -c IntervalStyle=iso_8601"));
            int status = client.start().waitFor();
            String errors = Files.readString(folder.resolve("err"), StandardCharsets.ISO_8859_1);
            Ended ended = new Ended(
                    Files.readString(folder.resolve("out"), StandardCharsets.ISO_8859_1),
                    status != 0 || errors.contains("ERROR") ? status + ": " + errors : "");
            Host.delete(folder);
            return ended;
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    private static List<String> commandFor(String jdbcUrl) {
        if (jdbcUrl.startsWith("jdbc:postgresql:")) {
            return List.of(
                    program("psql").toString(),
                    "--no-psqlrc",
                    "--quiet",
                    "--no-align",
                    jdbcUrl.substring("jdbc:".length()));
        }
        return List.of(program("duckdb").toString(), "-no-init", "-list", jdbcUrl.substring("jdbc:duckdb:".length()));
    }

    /** Beside the tests' Python, else on the PATH. */
    public static Path program(String name) {
        Optional<Path> found = Stream.concat(
                        Stream.ofNullable(System.getenv("LOADPROOF_TEST_PYTHON"))
                                .map(python -> Path.of(python).resolveSibling(name)),
                        Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                                .map(place -> Path.of(place, name)))
                .filter(Files::isExecutable)
                .findFirst();
        Needs.require(found.isPresent(), "the program " + name);
        return found.orElseThrow();
    }
}

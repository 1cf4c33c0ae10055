package dev.loadproof.files;

import dev.loadproof.config.LoadproofException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The folder of a Delta, Iceberg or Hudi table also holds rows that the table no longer has. Only its log tells which. */
final class TableLogs {
    private TableLogs() {}

    /** Leaves out the files that a Delta log has removed, and refuses a table whose log we cannot follow. */
    static List<Path> liveAmong(Path folder, List<Path> files) {
        List<Path> live = new ArrayList<>(files);
        for (Path table : foldersAround(folder.normalize(), files)) {
            if (Files.isDirectory(table.resolve(".hoodie"))) {
                throw refusal(table, "a Hudi table");
            } else if (!namesIn(table.resolve("metadata"), ".*[.]metadata[.]json([.]gz)?")
                    .isEmpty()) {
                throw refusal(table, "an Iceberg table");
            } else if (Files.isDirectory(table.resolve("_delta_log"))) {
                Set<Path> added = replayDelta(table);
                live.removeIf(file -> file.normalize().startsWith(table) && !added.contains(file.normalize()));
            }
        }
        return live;
    }

    /** Those that hold the files, and those above a named folder that is only a part of a table. */
    private static Set<Path> foldersAround(Path named, List<Path> files) {
        Set<Path> folders = new TreeSet<>(List.of(named));
        for (Path file : files) {
            Path folder = file.normalize().getParent();
            while (folder != null && folders.add(folder)) {
                folder = folder.getParent();
            }
        }
        for (Path part = named;
                part.getParent() != null && (part.endsWith("data") || FoundPath.isPartition(part.getFileName()));
                part = part.getParent()) {
            folders.add(part.getParent());
        }
        return folders;
    }

    private static Set<Path> replayDelta(Path table) {
        Path log = table.resolve("_delta_log");
        List<String> commits = namesIn(log, "\\d{20}[.]json");
        List<String> versions = namesIn(log, "\\d{20}[.](json|checkpoint.*)");
        String last = String.format(Locale.ROOT, "%020d", commits.size() - 1);
        if (commits.isEmpty() || !versions.get(versions.size() - 1).startsWith(last)) {
            throw refusal(table, "a Delta table whose log lacks some of its commits");
        }
        Set<Path> live = new HashSet<>();
        for (String commit : commits) {
            try (Stream<String> lines = Files.lines(log.resolve(commit))) {
                lines.filter(line -> !line.isBlank())
                        .forEach(line -> apply(JsonMapper.shared().readTree(line), table, live));
            } catch (IOException | UncheckedIOException | JacksonException | InvalidPathException e) {
                throw refusal(table, "a Delta table whose commit " + commit + " cannot be read");
            }
        }
        for (Path file : live) {
            if (!Files.isRegularFile(file)) {
                throw LoadproofException.invalid(
                        file + " is part of the Delta table " + table + ", but does not exist. Copy the whole table.");
            }
        }
        return live;
    }

    private static void apply(JsonNode action, Path table, Set<Path> live) {
        JsonNode add = action.path("add");
        boolean hidesPartition = !add.path("partitionValues").isEmpty()
                && !add.path("path").asString("").contains("=");
        if (action.at("/protocol/minReaderVersion").asInt(1) > 1
                || add.hasNonNull("deletionVector")
                || hidesPartition) {
            throw refusal(table, "a Delta table with deletion vectors, column mapping or another later feature");
        }
        Function<JsonNode, Path> fileOf =
                entry -> table.resolve(FoundPath.unescaped(entry.path("path").asString("")))
                        .normalize();
        if (action.hasNonNull("add")) {
            live.add(fileOf.apply(add));
        } else if (action.hasNonNull("remove")) {
            live.remove(fileOf.apply(action.path("remove")));
        }
    }

    private static List<String> namesIn(Path folder, String pattern) {
        return Stream.ofNullable(folder.toFile().list())
                .flatMap(Arrays::stream)
                .filter(name -> name.matches(pattern))
                .sorted()
                .toList();
    }

    private static LoadproofException refusal(Path table, String what) {
        return LoadproofException.invalid(
                table + " is " + what
                        + ", so its files may hold other rows than it does. Export the table as plain Parquet, or name its live files one by one.");
    }
}

package dev.loadproof.warehouse.scratch;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.loadproof.config.Json;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.warehouse.Dialect;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.Warehouse;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Collects rows of text whose columns are known only at the end, and writes them as CSV or Parquet. */
public final class RowsFile implements AutoCloseable {
    private final Path destination;
    private final TemporaryFile collected;
    private final BufferedWriter lines;
    private final Map<String, String> fields = new LinkedHashMap<>();
    /** Fails at once if the file could not be written. */
    public RowsFile(Path destination, List<String> firstColumns) {
        this.destination = destination.toAbsolutePath();
        firstColumns.forEach(this::fieldOf);
        if (!Names.fold(destination.toString()).matches("(?s).*[.](csv|parquet)")
                || !Files.isWritable(requireNonNull(this.destination.getParent()))) {
            throw LoadproofException.invalid(
                    destination + " cannot be written. Name a .csv or .parquet file in a folder that exists.");
        }
        collected = new TemporaryFile("rows.json");
        try {
            lines = Files.newBufferedWriter(collected.path());
        } catch (IOException e) {
            throw unwritable(e);
        }
    }

    private String fieldOf(String column) {
        return fields.computeIfAbsent(column, first -> "c" + fields.size());
    }

    public synchronized void add(Map<String, @Nullable String> row) {
        Map<String, @Nullable String> byField = new HashMap<>();
        row.forEach((column, value) -> byField.put(fieldOf(column), value));
        try {
            lines.write(Json.write(byField));
            lines.write('\n');
        } catch (IOException e) {
            throw unwritable(e);
        }
    }

    public synchronized void write(Warehouse duckDb) {
        boolean isCsv = Names.fold(destination.toString()).endsWith(".csv");
        try (Session session = duckDb.write()) {
            lines.close();
            Dialect sql = session.dialect();
            String select = fields.entrySet().stream()
                    .map(field -> (isCsv ? asPlainText(field.getValue()) : field.getValue()) + " AS "
                            + sql.quote(field.getKey()))
                    .collect(joining(", "));
            String types =
                    fields.values().stream().map(field -> field + ": 'VARCHAR'").collect(joining(", "));
            session.update("COPY (SELECT " + select + " FROM read_json(" + sqlList(sql, List.of(collected.path()))
                    + ", format = 'newline_delimited', maximum_object_size = 100000000, columns = {" + types + "})) TO "
                    + sql.literal(destination.toString()) + " (FORMAT " + (isCsv ? "csv" : "parquet") + ")");
        } catch (IOException e) {
            throw unwritable(e);
        }
    }
    /** A list for DuckDB's readers, which would take brackets and stars in a name for a glob. */
    public static String sqlList(Dialect dialect, List<Path> files) {
        return files.stream()
                .map(file -> dialect.literal(file.toString().replaceAll("[*?\\[]", "[$0]")))
                .collect(joining(", ", "[", "]"));
    }

    /** A spreadsheet would run a cell that starts like a formula. */
    private static String asPlainText(String field) {
        return "CASE WHEN regexp_matches(%1$s, '^[-+=@\\t\\r]') AND NOT regexp_full_match(%1$s, '-[0-9.]+(E[-+]?[0-9]+)?') THEN '''' || %1$s ELSE %1$s END"
                .formatted(field);
    }

    private LoadproofException unwritable(IOException cause) {
        return LoadproofException.invalid(
                destination + " cannot be written (" + cause.getMessage()
                        + "). Make room in its folder and in the temporary one.",
                cause);
    }

    @Override
    public void close() {
        try {
            lines.close();
        } catch (IOException e) {
            throw unwritable(e);
        } finally {
            collected.close();
        }
    }
}

package dev.loadproof.files.load;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.loadproof.config.Json;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.files.FileRows;
import dev.loadproof.files.load.ColumnConversion.Fault;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.Warehouse;
import dev.loadproof.warehouse.load.ReadOptions;
import dev.loadproof.warehouse.scratch.RowsFile;
import java.io.File;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows that cannot be loaded as they are: the first fails the load, or all are set aside. */
record BadRows(FileRows rows, List<Fault> causes, List<String> paths, ReadOptions options) {
    private static final int LONGEST_QUOTED = 80;

    /** SQL for a row's first fault: its place among the causes, -1 for a row without fields, or NULL. */
    String fault() {
        return "CASE WHEN " + FileRows.PROBLEM + " IS NOT NULL THEN -1"
                + IntStream.range(0, causes.size())
                        .mapToObj(i -> " WHEN " + causes.get(i).condition() + " THEN " + i)
                        .collect(joining())
                + " END";
    }
    /** Returns how many rows of each file were set aside. */
    List<Long> handle(Session duckDb, Warehouse scratch, boolean isDryRun) {
        List<Long> counts = new ArrayList<>(Collections.nCopies(paths.size(), 0L));
        String anyFault = "SELECT 1 FROM " + rows.from() + " WHERE " + fault() + " IS NOT NULL LIMIT 1";
        if (!rows.hasProblems() && (causes.isEmpty() || duckDb.texts(anyFault).isEmpty())) {
            return counts;
        }
        String select = "SELECT "
                + String.join(", ", FileRows.FILE, FileRows.ROW, FileRows.LINE, FileRows.PROBLEM, FileRows.RECORD)
                + ", " + fault() + " AS lp_fault"
                + rows.fields().stream().map(field -> ", " + field.raw()).collect(joining()) + " FROM " + rows.from()
                + " WHERE lp_fault IS NOT NULL ORDER BY 1, 2";
        if (options.rejects() == null) {
            throw duckDb.one(select + " LIMIT 1", this::failure);
        }
        try (RowsFile file = new RowsFile(options.rejects(), List.of("file", "line", "column", "reason", "record"))) {
            duckDb.stream(select, row -> {
                counts.set(row.getInt(1), counts.get(row.getInt(1)) + 1);
                file.add(lineOf(row));
            });
            if (!isDryRun) {
                file.write(scratch);
            }
        }
        return counts;
    }

    private LoadproofException failure(ResultSet row) throws SQLException {
        String place = new File(paths.get(row.getInt(1))).getName()
                + (row.getString(3) == null ? " row " + row.getLong(2) : " line " + row.getLong(3));
        String wayOut = ". Correct the file, or pass --on-error continue to set such rows aside.";
        if (row.getInt(6) < 0) {
            return LoadproofException.invalid(place + " " + row.getString(4) + wayOut);
        }
        Fault cause = causes.get(row.getInt(6));
        String raw = row.getString(7 + rows.fields().indexOf(cause.field()));
        UnaryOperator<String> about =
                value -> place + ", column \"" + cause.column() + "\": " + value + " " + wordsOf(cause) + wayOut;
        LoadproofException failure = LoadproofException.invalid(about.apply("a value"));
        return raw != null
                ? failure.withDetail(about.apply(
                        "\"" + (raw.length() > LONGEST_QUOTED ? raw.substring(0, LONGEST_QUOTED) + "…" : raw) + "\""))
                : failure;
    }

    private String wordsOf(Fault cause) {
        boolean isComputed =
                options.expressions().containsKey(cause.field().column().name());
        return isComputed && cause.condition().equals(cause.field().misfit())
                ? "makes the column's expression fail"
                : cause.words();
    }

    private Map<String, @Nullable String> lineOf(ResultSet row) throws SQLException {
        Map<String, @Nullable String> line = new HashMap<>(Map.of(
                "file", paths.get(row.getInt(1)), "line", requireNonNullElse(row.getString(3), row.getString(2))));
        if (row.getInt(6) < 0) {
            line.put("reason", "the row " + row.getString(4));
            line.put("record", row.getString(5));
            return line;
        }
        Fault cause = causes.get(row.getInt(6));
        Map<String, @Nullable String> fields = new LinkedHashMap<>();
        for (int i = 0; i < rows.fields().size(); i++) {
            fields.put(rows.fields().get(i).column().name(), row.getString(7 + i));
        }
        line.putAll(Map.of(
                "column", cause.column(), "reason", "the value " + wordsOf(cause), "record", Json.write(fields)));
        return line;
    }
}

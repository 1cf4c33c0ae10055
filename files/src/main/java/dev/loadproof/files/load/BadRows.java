package dev.loadproof.files.load;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.files.FileRows;
import dev.loadproof.files.load.ColumnConversion.Fault;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.Warehouse;
import dev.loadproof.warehouse.load.ReadOptions;
import dev.loadproof.warehouse.load.Refusal;
import dev.loadproof.warehouse.load.Source;
import dev.loadproof.warehouse.scratch.RowsFile;
import java.io.File;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows that cannot be loaded as they are: the first fails the load, or all are set aside. */
record BadRows(
        FileRows rows,
        List<Fault> causes,
        List<Refusal> refused,
        List<String> paths,
        ReadOptions options,
        RejectedRows rejected) {
    private static final int LONGEST_QUOTED = 80;
    private static final String UNDECIDED = "makes --delete-when fail, or neither true nor false";

    /** Why rows were refused by the table, each wording once. */
    private List<String> refusals() {
        return refused.stream().map(Refusal::words).distinct().toList();
    }

    /** SQL for a row's first fault: its place among the causes, -1 for a row without fields, less for a refusal, or NULL. */
    String fault() {
        StringBuilder cases = new StringBuilder("CASE WHEN " + FileRows.PROBLEM + " IS NOT NULL THEN -1");
        IntStream.range(0, causes.size())
                .forEach(i -> cases.append(" WHEN " + causes.get(i).condition() + " THEN " + i));
        List<String> refusals = refusals();
        for (String words : refusals) {
            String places = refused.stream()
                    .filter(row -> row.words().equals(words))
                    .map(row -> String.valueOf(row.row() * paths.size() + row.file()))
                    .collect(joining(","));
            cases.append(" WHEN %s * %d + %s IN (SELECT unnest(CAST('[%s]' AS BIGINT[]))) THEN %d"
                    .formatted(FileRows.ROW, paths.size(), FileRows.FILE, places, -2 - refusals.indexOf(words)));
        }
        return cases + " END";
    }
    /** Returns how many rows of each file were set aside. */
    List<Long> handle(Session duckDb, Warehouse scratch, boolean isDryRun) {
        List<Long> counts = new ArrayList<>(Collections.nCopies(paths.size(), 0L));
        String anyFault = "SELECT 1 FROM " + rows.from() + " WHERE " + fault() + " IS NOT NULL LIMIT 1";
        if (!rows.hasProblems()
                && refused.isEmpty()
                && (causes.isEmpty() || duckDb.texts(anyFault).isEmpty())) {
            return counts;
        }
        String select = "SELECT "
                + String.join(", ", FileRows.FILE, FileRows.ROW, FileRows.LINE, FileRows.PROBLEM, FileRows.RECORD)
                + ", " + fault() + " AS lp_fault"
                + (options.rejects() == null
                                ? rows.fields().stream().map(FileRows.Field::raw)
                                : rejected.texts().stream())
                        .map(text -> ", " + text)
                        .collect(joining())
                + " FROM " + rows.from()
                + " WHERE lp_fault IS NOT NULL ORDER BY 1, 2";
        if (options.rejects() == null) {
            throw duckDb.one(select + " LIMIT 1", this::failure);
        }
        try (RowsFile file = new RowsFile(options.rejects(), List.of("file", "line", "column", "reason", "record"))) {
            List<String> refusals = refusals();
            Map<Integer, RejectedRows.Origin> origins = new HashMap<>();
            duckDb.stream(select, row -> {
                counts.set(row.getInt(1), counts.get(row.getInt(1)) + 1);
                file.add(lineOf(row, origins.computeIfAbsent(row.getInt(1), rejected::originOf), refusals));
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
            return LoadproofException.invalid(place + " "
                    + (row.getInt(6) == -1 ? row.getString(4) : refusals().get(-2 - row.getInt(6))) + wayOut);
        }
        Fault cause = causes.get(row.getInt(6));
        if (isDeleteCondition(cause)) {
            return LoadproofException.invalid(place + " " + UNDECIDED + wayOut);
        }
        String raw = row.getString(7 + rows.fields().indexOf(cause.field()));
        UnaryOperator<String> about =
                value -> place + ", column \"" + cause.column() + "\": " + value + " " + wordsOf(cause) + wayOut;
        LoadproofException failure = LoadproofException.invalid(about.apply("a value"));
        return raw != null
                ? failure.withDetail(about.apply(
                        "\"" + (raw.length() > LONGEST_QUOTED ? raw.substring(0, LONGEST_QUOTED) + "…" : raw) + "\""))
                : failure;
    }

    private static boolean isDeleteCondition(Fault cause) {
        return cause.column().equals(Source.DELETES);
    }

    private String wordsOf(Fault cause) {
        boolean isComputed =
                options.expressions().containsKey(cause.field().column().name());
        return isComputed && cause.condition().equals(cause.field().misfit())
                ? "makes the column's expression fail"
                : cause.words();
    }

    private Map<String, @Nullable String> lineOf(ResultSet row, RejectedRows.Origin origin, List<String> refusals)
            throws SQLException {
        Map<String, @Nullable String> line = new HashMap<>(Map.of(
                "file", paths.get(row.getInt(1)), "line", requireNonNullElse(row.getString(3), row.getString(2))));
        Optional.ofNullable(origin.conventions().writtenFor(row.getInt(6) != -1))
                .ifPresent(text -> line.put("conventions", text));
        if (row.getInt(6) == -1) {
            line.put("reason", "the row " + row.getString(4));
            line.put("record", row.getString(5));
            return line;
        }
        line.put("record", origin.recordIn(row, 7));
        if (row.getInt(6) < 0) {
            line.put("reason", "the row " + refusals.get(-2 - row.getInt(6)));
        } else if (isDeleteCondition(causes.get(row.getInt(6)))) {
            line.put("reason", "the row " + UNDECIDED);
        } else {
            Fault cause = causes.get(row.getInt(6));
            line.putAll(Map.of("column", cause.column(), "reason", "the value " + wordsOf(cause)));
        }
        return line;
    }
}

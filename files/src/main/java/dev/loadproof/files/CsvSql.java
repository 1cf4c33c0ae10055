package dev.loadproof.files;

import dev.loadproof.warehouse.Dialect;
import dev.loadproof.warehouse.scratch.RowsFile;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/** DuckDB's CSV reader, with nothing left for it to guess: from a sample, it would round what comes later. */
final class CsvSql {
    /** Each file takes a branch of the query, and a buffer. */
    private static final int MOST_FILES = 32;

    private static final int DEFAULT_LINE_BYTES = 2_000_000;

    private CsvSql() {}

    static String raw(int column) {
        return "lp_raw" + column;
    }

    static String respelled(int column) {
        return "lp_respelled" + column;
    }

    /** The files where they are, with the columns of a {@link CleanCopy}; empty if they need one. */
    static Optional<String> inPlace(Dialect dialect, List<ScannedFile> files, List<TextColumn> columns) {
        if (files.size() > MOST_FILES) {
            return Optional.empty();
        }
        StringJoiner union = new StringJoiner(" UNION ALL ", "(", ")");
        for (int i = 0; i < files.size(); i++) {
            ScannedFile file = files.get(i);
            if (!(file.source() instanceof CsvFile csv)
                    || csv.lineEndIfPlain().isEmpty()
                    || file.firstProblem().isPresent()) {
                return Optional.empty();
            }
            StringBuilder fields = new StringBuilder();
            for (int column = 0; column < columns.size(); column++) {
                Optional<String> field = columns.get(column).in(file).map(part -> "field" + part.position());
                fields.append(", " + field.orElse("CAST(NULL AS VARCHAR)") + " AS " + raw(column));
            }
            union.add(FileRows.selectGoodRows(
                            String.valueOf(i),
                            "row_number() OVER ()",
                            "row_number() OVER ()" + (csv.hasHeader() ? " + 1" : ""))
                    + fields + " FROM " + reader(dialect, file, csv));
        }
        return Optional.of(union.toString());
    }

    private static String reader(Dialect dialect, ScannedFile file, CsvFile csv) {
        Map<String, String> types = new LinkedHashMap<>();
        IntStream.range(0, csv.names.size()).forEach(i -> types.put("field" + i, "VARCHAR"));
        String settings = "header = %s, delim = %s, new_line = '%s', compression = '%s'"
                .formatted(
                        csv.hasHeader(),
                        dialect.literal(String.valueOf(csv.separator())),
                        csv.lineEndIfPlain().orElseThrow().equals("\n") ? "\\n" : "\\r\\n",
                        csv.text.gzipped() ? "gzip" : "none");
        return reader(dialect, csv.text.file(), types, file.longestRow(), settings);
    }

    static String reader(Dialect dialect, Path file, Map<String, String> types, int longestRow, String settings) {
        int lineBytes = longestRow + 1024;
        String sizes = lineBytes > DEFAULT_LINE_BYTES
                ? ", max_line_size = " + lineBytes + ", buffer_size = " + 3L * lineBytes
                : "";
        StringJoiner columns = new StringJoiner(", ");
        types.forEach((name, type) -> columns.add("'" + name + "': '" + type + "'"));
        return """
                read_csv(%s, auto_detect = false, quote = '"', escape = '"', allow_quoted_nulls = false, \
                hive_partitioning = false, %s%s, columns = {%s})""".formatted(RowsFile.sqlList(dialect, List.of(file)), settings, sizes, columns);
    }
}

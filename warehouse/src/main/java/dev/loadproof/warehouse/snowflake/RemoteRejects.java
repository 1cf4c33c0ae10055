package dev.loadproof.warehouse.snowflake;

import static java.util.stream.Collectors.joining;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.Warehouse;
import dev.loadproof.warehouse.load.Source;
import dev.loadproof.warehouse.load.Writer;
import dev.loadproof.warehouse.scratch.RowsFile;
import dev.loadproof.warehouse.types.Column;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The bad rows of files that Snowflake has read: those that COPY refused, and those that their column would change.
 *
 * @param deletes SQL for whether a row deletes its key, and so needs no values
 */
record RemoteRejects(
        Writer writer,
        List<StageLocation.Listed> files,
        List<Column> read,
        List<Column> loaded,
        Optional<String> deletes) {

    private String misfit(Column read, Column column) {
        String changes = new RemoteValue(read, column).misfits();
        return column.nullable()
                ? changes
                : SnowflakeSql.name(read.name()) + " IS NULL"
                        + deletes.map(sql -> " AND NOT " + sql).orElse("") + " OR " + changes;
    }
    /** SQL for the place of the first column that a row does not fit, or NULL. */
    String fault() {
        return IntStream.range(0, read.size())
                .mapToObj(i -> " WHEN " + misfit(read.get(i), loaded.get(i)) + " THEN " + i)
                .collect(joining("", "CASE", " END"));
    }
    /** COPY names a file by its URL or by its path, with or without the stage. */
    int indexOf(String name) {
        Predicate<StageLocation.Listed> endsInIt = file -> ("/" + file.name()).endsWith("/" + name);
        return files.stream()
                .filter(endsInIt.or(file -> name.endsWith("/" + file.path())))
                .max(Comparator.comparingInt(file -> endsInIt.test(file)
                        ? Integer.MAX_VALUE - file.name().length()
                        : file.path().length()))
                .map(files::indexOf)
                .orElseThrow(() -> LoadproofException.invalid(
                        "Snowflake read " + name + ", which is not among the listed files. Run the load again."));
    }

    /** Fails at the first bad row, unless there is a destination to set them aside in. */
    Source.Staged collect(List<CopyResult> copied, TableReference raw, @Nullable Path destination, Warehouse scratch) {
        List<Long> parsed = new ArrayList<>(Collections.nCopies(files.size(), 0L));
        List<Long> rejected = new ArrayList<>(parsed);
        copied.forEach(result -> parsed.set(indexOf(result.file()), result.parsed()));
        String select = "SELECT %s, %s, %s FROM %s WHERE %3$s IS NOT NULL ORDER BY 1, 2"
                .formatted(RemoteFiles.PATH, RemoteFiles.NUMBER, fault(), writer.nameOf(raw));
        if (destination == null || writer.sql().isDryRun()) {
            copied.forEach(CopyResult::requireWhole);
            writer.sql().query(select + " LIMIT 1", row -> {
                throw LoadproofException.invalid(row.getString(1) + " row " + row.getLong(2) + ", column \""
                        + loaded.get(row.getInt(3)).name() + "\": " + reasonOf(row.getInt(3))
                        + ". Correct the file, or pass --on-error continue to set such rows aside.");
            });
            return new Source.Staged(loaded, parsed, rejected);
        }
        try (RowsFile file = new RowsFile(destination, List.of("file", "line", "column", "reason"))) {
            for (CopyResult result : copied) {
                long refused = result.parsed() - result.loaded();
                if (refused == 0) {
                    result.requireWhole();
                } else {
                    rejected.set(indexOf(result.file()), refused);
                    String reason = "the first of " + refused + " rows that Snowflake refused: " + result.firstError();
                    file.add(line(result.file(), result.line(), result.column(), reason));
                }
            }
            Map<String, Integer> indexes = new HashMap<>();
            writer.session().stream(select, row -> {
                int index = indexes.computeIfAbsent(row.getString(1), this::indexOf);
                rejected.set(index, rejected.get(index) + 1);
                int column = row.getInt(3);
                file.add(line(
                        row.getString(1), row.getString(2), loaded.get(column).name(), reasonOf(column)));
            });
            if (rejected.stream().anyMatch(count -> count > 0)) {
                file.write(scratch);
            }
        }
        return new Source.Staged(loaded, parsed, rejected);
    }

    private String reasonOf(int column) {
        return "the value does not fit " + loaded.get(column).type() + " unchanged";
    }

    private static Map<String, @Nullable String> line(
            String file, @Nullable String line, @Nullable String column, String reason) {
        Map<String, @Nullable String> fields = new HashMap<>(Map.of("file", file, "reason", reason));
        fields.put("line", line);
        fields.put("column", column);
        return fields;
    }
}

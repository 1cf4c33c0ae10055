package dev.loadproof.load.change;

import static java.util.stream.Collectors.joining;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.warehouse.load.Source;
import dev.loadproof.warehouse.load.Writer;
import dev.loadproof.warehouse.types.Column;
import java.io.File;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Files that are read together have NULL for a column that only some of them have. Alone, such a file would leave the
 * column as it is, or to its default. Where that makes a difference, the load is refused.
 */
final class MixedColumns {
    private final Writer writer;
    private final List<String> paths;
    private final Map<Column, List<Integer>> lackedBy = new LinkedHashMap<>();

    MixedColumns(Writer writer, Layout layout, Source source, List<String> paths) {
        this.writer = writer;
        this.paths = paths;
        for (int file = 0; file < paths.size(); file++) {
            Set<String> own = Set.copyOf(source.namesIn(paths.get(file)));
            for (Map.Entry<String, Column> destination : layout.destinations().entrySet()) {
                if (!own.contains(destination.getKey())) {
                    lackedBy.computeIfAbsent(destination.getValue(), first -> new ArrayList<>())
                            .add(file);
                }
            }
        }
    }

    void refuseLacking(Predicate<Column> isNeeded, String consequence) {
        lackedBy.forEach((column, files) -> {
            if (isNeeded.test(column)) {
                throw refusal(files.get(0), column, consequence);
            }
        });
    }

    /** @param rivals queries of the rows that the winners of a merge take the place of */
    void refuseErasing(StagedRows winners, NewestRows newest, List<String> rivals) {
        String file = writer.quote(Source.FILE);
        lackedBy.forEach((column, files) -> rivals.forEach(rows -> writer.sql()
                .query(
                        writer.session()
                                .dialect()
                                .limited(
                                        "SELECT s.%1$s FROM (%2$s) s JOIN (%3$s) t ON %4$s WHERE s.%1$s IN (%5$s) AND t.%6$s IS NOT NULL"
                                                .formatted(
                                                        file,
                                                        winners.converted(Source.FILE),
                                                        rows,
                                                        newest.sameKey(),
                                                        files.stream()
                                                                .map(String::valueOf)
                                                                .collect(joining(", ")),
                                                        writer.quote(column.name())),
                                        1),
                        row -> row.getInt(1))
                .forEach(first -> {
                    throw refusal(first, column, "its rows would erase the values that their keys have there");
                })));
    }

    private LoadproofException refusal(int file, Column column, String consequence) {
        return LoadproofException.invalid(new File(paths.get(file)).getName() + " lacks the column \"" + column.name()
                + "\", which other files of this load have, so " + consequence + ". Load the files one by one.");
    }
}

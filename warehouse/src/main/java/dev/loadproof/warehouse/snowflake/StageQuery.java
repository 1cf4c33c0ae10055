package dev.loadproof.warehouse.snowflake;

import static java.util.stream.Collectors.joining;

import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.types.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** Reads staged files by a query, which shares neither COPY's matching of columns nor its conversions. */
record StageQuery(Session session, StageLocation location, List<StageLocation.Listed> files) {
    /** Each file is a branch of one statement. */
    private static final int MOST_FILES = 200;

    /** The rows that the user's own expressions give. */
    Optional<String> computing(List<Column> columns, Map<String, String> expressions, String format) {
        return rows(columns, format, "", (file, name) -> "(" + expressions.get(name) + ")");
    }

    /** The rows of files in the format that their names suggest. Empty if the columns cannot be placed. */
    Optional<String> byName(List<Column> columns, int width, String temporaryFormat) {
        String options = StageFormat.optionsFor(files.get(0).path());
        String format = StageFormat.named(session, options, "", false, temporaryFormat);
        if (!options.contains("TYPE = CSV")) {
            return rows(columns, format, "", (file, name) -> "$1:" + SnowflakeSql.name(name));
        }
        List<Column> fields = IntStream.rangeClosed(1, width)
                .mapToObj(i -> new Column("$" + i, SnowflakeTypes.parse("VARCHAR"), true))
                .toList();
        Map<Integer, List<String>> headers = new HashMap<>();
        rows(fields, format, " AND METADATA$FILE_ROW_NUMBER = 1", (file, field) -> field)
                .ifPresent(query -> session.forEach(query, row -> {
                    List<String> names = new ArrayList<>();
                    for (int i = 1; i <= width; i++) {
                        names.add(row.getString(i));
                    }
                    headers.put(row.getInt(width + 1), names);
                }));
        BiFunction<Integer, String, Integer> position =
                (file, name) -> headers.getOrDefault(file, List.of()).indexOf(name) + 1;
        boolean arePlaced = headers.values().stream()
                                .flatMap(List::stream)
                                .filter(Objects::nonNull)
                                .distinct()
                                .count()
                        == width
                && columns.stream()
                        .allMatch(
                                column -> headers.values().stream().anyMatch(header -> header.contains(column.name())));
        return rows(
                        columns,
                        format,
                        " AND METADATA$FILE_ROW_NUMBER > 1",
                        (file, name) -> position.apply(file, name) == 0 ? "NULL" : "$" + position.apply(file, name))
                .filter(query -> arePlaced);
    }

    /** A query of the columns, and last the file's place in the list. To Snowflake a path is a mere prefix. */
    private Optional<String> rows(
            List<Column> columns, String format, String condition, BiFunction<Integer, String, String> value) {
        return Optional.of(files)
                .filter(all -> all.size() <= MOST_FILES)
                .map(all -> IntStream.range(0, all.size())
                        .mapToObj(file -> columns.stream()
                                .map(column -> "CAST(" + value.apply(file, column.name()) + " AS " + column.type()
                                        + ") AS " + SnowflakeSql.name(column.name()))
                                .collect(joining(
                                        ", ",
                                        "SELECT ",
                                        ", " + file + " AS " + RemoteFiles.NUMBER + " FROM "
                                                + location.only(all.get(file), format) + condition)))
                        .collect(joining(" UNION ALL ")));
    }
}

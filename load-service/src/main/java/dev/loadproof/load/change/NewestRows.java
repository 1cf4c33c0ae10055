package dev.loadproof.load.change;

import static java.util.stream.Collectors.joining;

import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.load.Source;
import dev.loadproof.warehouse.load.Writer;
import dev.loadproof.warehouse.types.Column;
import java.util.List;
import java.util.stream.Stream;

/** Decides which row stands for each key: the newest by order-by, where NULL is oldest. Of equals, the later one in the files wins, and the files win over the table. */
record NewestRows(Writer writer, Layout layout, TableReference table, List<Column> key, List<Column> orderBy) {
    /** What becomes of a staged row that is its key's newest. */
    static final int NEW = 1;

    static final int SAME = 2;
    static final int DIFFERENT = 3;
    private static final int OLDER = 4;

    /** A query of the file, row and fate of each row that should end up in the table. */
    String fates(StagedRows stage, boolean againstTable) {
        String file = writer.quote(Source.FILE);
        String row = writer.quote(Source.ROW);
        String newest = "SELECT * FROM (SELECT t.*, row_number() OVER (%s) AS lp_rank FROM (%s) t) r WHERE lp_rank = 1"
                .formatted(
                        window(Stream.of("t." + file + " DESC", "t." + row + " DESC")),
                        stage.converted(Source.FILE, Source.ROW));
        String position = "SELECT s." + file + " AS file_number, s." + row + " AS row_in_file, ";
        if (!againstTable) {
            return position + NEW + " AS fate FROM (" + newest + ") s";
        }
        String differs = layout.loaded().stream()
                .map(column -> writer.values().different(value("t", column), value("s", column)))
                .collect(joining(" OR "));
        String fate = "max(CASE WHEN t.lp_present IS NULL THEN %d WHEN %s THEN %d WHEN %s THEN %d ELSE %d END)"
                .formatted(NEW, tableIsNewer(0), OLDER, differs, DIFFERENT, SAME);
        String present =
                "SELECT 1 AS lp_present, " + writer.sql().namesOf(layout.filled()) + " FROM " + writer.nameOf(table);
        return "SELECT * FROM (%s%s AS fate FROM (%s) s LEFT JOIN (%s) t ON %s GROUP BY 1, 2) w WHERE fate < %d"
                .formatted(position, fate, newest, present, sameKey(), OLDER);
    }

    private String tableIsNewer(int position) {
        if (position == orderBy.size()) {
            return "1 = 0";
        }
        String inTable = ordered("t", orderBy.get(position));
        String staged = ordered("s", orderBy.get(position));
        return "(%1$s > %2$s OR (%1$s IS NOT NULL AND %2$s IS NULL) OR (%3$s AND %4$s))"
                .formatted(inTable, staged, writer.values().same(inTable, staged), tableIsNewer(position + 1));
    }

    private String ordered(String alias, Column column) {
        return writer.staging().hasOwnOrder(column.type())
                ? alias + "." + writer.quote(column.name())
                : value(alias, column);
    }

    String value(String alias, Column column) {
        return writer.values().comparable(alias + "." + writer.quote(column.name()), column.type());
    }

    private String window(Stream<String> tieBreakers) {
        return "PARTITION BY " + key.stream().map(column -> value("t", column)).collect(joining(", ")) + " ORDER BY "
                + Stream.concat(
                                orderBy.stream()
                                        .map(column -> writer.values().descendingNullsLast(ordered("t", column))),
                                tieBreakers)
                        .collect(joining(", "));
    }
    /** A condition on {@code t}, the table, and {@code s}, the staged rows. */
    String sameKey() {
        return key.stream()
                .map(column -> writer.values()
                        .joinCondition("t." + writer.quote(column.name()), "s." + writer.quote(column.name()), column))
                .collect(joining(" AND "));
    }
    /** Among rows that are already in the table, ties break by their values. */
    long deleteRepeats() {
        return writer.rows()
                .deleteRepeats(
                        table,
                        layout.columns(),
                        Stream.concat(key.stream(), orderBy.stream()).toList(),
                        window(layout.columns().stream()
                                .map(column -> writer.values().descendingNullsLast(value("t", column)))));
    }

    List<Column> updatedColumns() {
        return layout.written().stream().filter(column -> !key.contains(column)).toList();
    }
}

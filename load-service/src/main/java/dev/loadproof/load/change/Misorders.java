package dev.loadproof.load.change;

import static java.util.stream.Collectors.joining;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.warehouse.load.Writer;
import dev.loadproof.warehouse.types.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Refuses an --order-by whose column is text only by accident, since as text 9 is newer than 10. */
record Misorders(Writer writer, NewestRows newest, StagedRows stage) {
    /** A new column without a value would become text, and order every later load. */
    void refuseBlank(Predicate<Column> isInferred) {
        for (Column column : newest.orderBy()) {
            if (column.type().kind().isText()
                    && isInferred.test(column)
                    && !writer.sql().isDryRun()
                    && writer.sql()
                                    .count("(" + stage.converted() + ") s WHERE " + writer.quote(column.name())
                                            + " IS NOT NULL")
                            == 0) {
                throw LoadproofException.invalid("--order-by names \"" + column.name()
                        + "\", which has no value in these files, so its type cannot be told. Declare it, as in --type "
                        + column.name() + "=bigint.");
            }
        }
    }

    /** @param others a query of the table's rows that compete with the staged ones; null if there are none */
    void refuseNumbersAsText(@Nullable String others) {
        List<Column> deciding = new ArrayList<>(newest.key());
        String names = writer.sql()
                .namesOf(Stream.concat(deciding.stream(), newest.orderBy().stream())
                        .distinct()
                        .toList());
        String rows = Stream.concat(Stream.of(stage.converted()), Stream.ofNullable(others))
                .map(query -> "SELECT " + names + " FROM (" + query + ") q")
                .collect(joining(" UNION ALL "));
        for (Column column : newest.orderBy()) {
            if (!writer.staging().hasOwnOrder(column.type()) && disagree(rows, deciding, column)) {
                throw LoadproofException.invalid(
                        "--order-by names \"" + column.name() + "\", which is " + column.type()
                                + " but holds numbers, so 9 would be newer than 10. Make it a column of numbers, or order by another.");
            }
            deciding.add(column);
        }
    }

    /** Whether, among rows that tie so far, the last as text is not the largest number. */
    private boolean disagree(String rows, List<Column> tied, Column column) {
        String text = newest.value("t", column);
        String number = writer.staging().numberIn(text);
        String partition = "PARTITION BY "
                + tied.stream().map(each -> newest.value("t", each)).collect(joining(", "));
        return writer.sql()
                        .count(
                                "(SELECT %1$s AS n, max(%1$s) OVER (%2$s) AS largest, row_number() OVER (%2$s ORDER BY %3$s DESC) AS place FROM (%4$s) t WHERE %1$s IS NOT NULL) w WHERE place = 1 AND n < largest"
                                        .formatted(number, partition, text, rows))
                > 0;
    }
}

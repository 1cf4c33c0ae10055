package dev.loadproof.files.load;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.files.FileRows;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.load.Staging;
import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Domain;
import dev.loadproof.warehouse.types.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Asks the engine which texts a column takes, where only it can tell. */
final class Probe {
    private static final int TEXTS_PER_STATEMENT = 2000;
    private static final int MOST_REFUSED = 10_000;

    private Probe() {}

    /** {@code reader} must not be the parser's session, which runs statements while the reader streams. */
    static void refuseMisfits(
            ColumnConversion conversion, Staging staging, Staging.TextParser parser, Session reader, String from) {
        ColumnType column = conversion.destination().type();
        List<String> batch = new ArrayList<>();
        List<String> refused = new ArrayList<>();
        if (column.kind() == Kind.UUID) {
            conversion.refuse("NOT regexp_full_match(" + conversion.value() + ", '" + Domain.UUID_SHAPE + "')");
            return;
        }
        Runnable judge = () -> {
            List<@Nullable String> held = parser.readBack(batch);
            List<String> altered = IntStream.range(0, batch.size())
                    .filter(i -> !survives(batch.get(i), held.get(i), column))
                    .mapToObj(batch::get)
                    .toList();
            // An engine's own literal, such as [NULL] or [0:1]={1,2}, only starts like JSON.
            if (!altered.isEmpty()
                    && !(column.kind() == Kind.NESTED
                            && held.stream().allMatch(Objects::nonNull)
                            && staging.printsAlike(altered, column))) {
                altered.forEach(text -> refused.add(reader.dialect().literal(text)));
            }
            batch.clear();
            if (refused.size() > MOST_REFUSED) {
                throw LoadproofException.invalid("More than " + MOST_REFUSED + " values of the column \""
                        + conversion.destination().name() + "\" do not fit " + column
                        + ". Convert them with --column, or change the column's type.");
            }
        };
        reader.stream(
                "SELECT DISTINCT " + conversion.value() + " AS v FROM " + from + " WHERE NOT contains(v, chr(0))",
                row -> {
                    batch.add(row.getString(1));
                    if (batch.size() == TEXTS_PER_STATEMENT) {
                        judge.run();
                    }
                });
        if (!batch.isEmpty()) {
            judge.run();
        }
        if (!refused.isEmpty()) {
            conversion.refuse(conversion.value() + " IN (" + String.join(", ", refused) + ")");
        }
    }
    /** Whether every value of a field is spelled just as the engine prints it for the column. */
    static boolean isOwnExport(FileRows.Field field, ColumnType column, Staging staging, Session reader, String from) {
        List<String> batch = new ArrayList<>();
        AtomicBoolean isAlike = new AtomicBoolean(true);
        Runnable judge = () -> {
            isAlike.set(isAlike.get() && (batch.isEmpty() || staging.printsAlike(batch, column)));
            batch.clear();
        };
        reader.stream(
                "SELECT DISTINCT " + field.raw() + " AS lp_text FROM " + from + " WHERE lp_text IS NOT NULL", row -> {
                    batch.add(row.getString(1));
                    if (batch.size() == TEXTS_PER_STATEMENT) {
                        judge.run();
                    }
                });
        judge.run();
        return isAlike.get();
    }

    /** A cast from JSON rounds numbers and drops members without a word. Members that are null may come and go. */
    private static boolean survives(String text, @Nullable String held, ColumnType column) {
        UnaryOperator<String> plain =
                json -> Domain.STRUCTURE.canonical(json).replaceAll("\"[^\"]*\":null,|,?\"[^\"]*\":null", "");
        return held != null
                && (column.kind() != Kind.NESTED
                        || !text.matches("(?s)\\s*(\\[|\\{\\s*\"[^\"]*\"\\s*:).*")
                        || plain.apply(text).equals(plain.apply(held)));
    }
}

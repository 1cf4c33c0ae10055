package dev.loadproof.warehouse.load;

import static java.util.stream.Collectors.joining;

import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.Dialect;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.Warehouse;
import dev.loadproof.warehouse.types.Column;
import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Kind;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** How files' values reach a staging table, and which of them a column can hold. */
public interface Staging {
    /** Empty for local files, which the caller reads and checks. */
    default Optional<Source> remoteFiles(
            Writer writer, List<String> locations, ReadOptions options, TableReference beside, Warehouse scratch) {
        return Optional.empty();
    }

    /**
     * Moves rows into a stage by the engine's bulk path.
     *
     * @param rows a query for the session that reads the files, with the given columns in the stage's order
     */
    void fill(TableReference stage, Session reader, String rows, List<Column> columns);

    /** The reader's SQL for a value as the engine takes it from CSV. */
    default String asInput(String value, ColumnType type) {
        return value;
    }

    TableRules rulesOf(TableReference table);

    /** Whether the engine's order for the type means something. Text, and JSON as text, are ordered by their bytes. */
    default boolean hasOwnOrder(ColumnType type) {
        return !type.kind().isText() && type.kind() != Kind.JSON;
    }

    /** SQL for the number that a text spells, or NULL. */
    default String numberIn(String text) {
        return "TRY_CAST(" + text + " AS DOUBLE)";
    }

    /** Whether a column of that type takes each text, and prints it again just so, as in the engine's own export. */
    default boolean printsAlike(List<String> texts, ColumnType column) {
        return false;
    }

    /** Readies a filled stage for being joined. */
    default void expectJoins(TableReference stage) {}

    /** The reader's SQL for "a column of that type cannot hold this value", beyond what kind, size and scale say. */
    Optional<String> refusal(String value, ColumnType valueType, ColumnType column);

    /** Empty unless only the engine can tell which texts a column of that type takes. */
    default Optional<TextParser> parserOf(ColumnType column) {
        return Optional.empty();
    }

    /** SQL for a staged value as a column of another type would hold it. */
    default String convert(String value, ColumnType from, ColumnType to) {
        return from.equals(to) ? value : "CAST(" + value + " AS " + to.declared() + ")";
    }

    /** Asks the engine what a column would hold for some texts. */
    @FunctionalInterface
    interface TextParser {
        /** Each value as text again, in the same order; null for a text that is refused. */
        List<@Nullable String> readBack(List<String> texts);
    }

    /** The texts as rows of a number {@code n} and a value {@code v}, to stand after FROM. */
    static String numbered(Dialect dialect, List<String> texts) {
        return IntStream.range(0, texts.size())
                .mapToObj(i -> "(" + i + ", " + dialect.literal(texts.get(i)) + ")")
                .collect(joining(", ", "(VALUES ", ") AS probe (n, v)"));
    }
}

package dev.loadproof.load.change;

import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.load.Source;
import dev.loadproof.warehouse.load.Writer;
import dev.loadproof.warehouse.types.Column;
import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Domain;
import dev.loadproof.warehouse.types.Kind;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table of staged rows, and SQL for them as the target would hold them.
 *
 * @param columns in the order of the loaded ones, each in the type that it was staged in
 * @param filter which of the table's rows are meant; null for all
 */
record StagedRows(
        Writer writer,
        Layout layout,
        TableReference table,
        List<Column> columns,
        List<String> paths,
        Instant loadedAt,
        @Nullable String filter) {
    /** The column that says what a merge does with a row, as one of the codes in {@link NewestRows}. */
    static final String FATE = "_loadproof_fate";
    /** A query of the filled columns, and of these others of the stage. */
    String converted(String... others) {
        List<String> values = new ArrayList<>();
        List<Column> loaded = layout.loaded();
        for (int i = 0; i < columns.size(); i++) {
            values.add(named(writer.quote(columns.get(i).name()), columns.get(i).type(), loaded.get(i)));
        }
        layout.metadata()
                .forEach((kind, column) ->
                        values.add(named(kind.value(writer, paths, loadedAt), kind.type(writer), column)));
        Stream.of(others).map(writer::quote).forEach(values::add);
        return "SELECT " + String.join(", ", values) + " FROM " + from();
    }

    /** What stands after FROM. */
    String from() {
        return filter == null
                ? writer.nameOf(table)
                : "(SELECT * FROM " + writer.nameOf(table) + " WHERE " + filter + ") k";
    }

    /** The rows of the same table that delete their keys. */
    StagedRows deletes() {
        return new StagedRows(writer, layout, table, columns, paths, loadedAt, writer.quote(Source.DELETES));
    }

    /** A query of the columns that a statement may write. */
    String toWrite() {
        return layout.generated().isEmpty()
                ? converted()
                : "SELECT " + writer.sql().namesOf(layout.written()) + " FROM (" + converted() + ") w";
    }

    private String named(String value, ColumnType type, Column destination) {
        return writer.staging().convert(value, type, destination.type()) + " AS " + writer.quote(destination.name());
    }

    /** Whether the proof can compare a staged type with the table's by value. It cannot for text that the engine parses. */
    static boolean canProve(ColumnType staged, ColumnType loaded) {
        return staged.equals(loaded) || Domain.of(staged, loaded) != Domain.TEXT_FORM;
    }
    /** Whether values for the column are staged in its own family of types, and not as text for the engine to parse. */
    static boolean needsNoParsing(Column column) {
        ColumnType type = column.type();
        return !type.kind().isOpaque() && (type.kind() != Kind.DECIMAL || type.isBounded());
    }

    /** Moves the rows to the table that the proof reads.
     *
     * @param fates a query of file, row and fate for the rows to keep; null for all of them
     * @param hasDeletes whether some rows may be deletes, which the proof gets too and the answer leaves out */
    StagedRows moveTo(TableReference kept, boolean numbered, @Nullable String fates, boolean hasDeletes) {
        List<Column> loaded = layout.loaded();
        List<Column> provable = new ArrayList<>();
        List<String> values = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            Column staged = columns.get(i);
            ColumnType held = loaded.get(i).type();
            ColumnType type = canProve(staged.type(), held) ? staged.type() : held;
            provable.add(new Column(staged.name(), type, true));
            values.add(writer.staging().convert("s." + writer.quote(staged.name()), staged.type(), type));
        }
        List<Column> all = new ArrayList<>(Source.withPosition(writer, provable, numbered));
        if (numbered) {

            values.addAll(List.of("s." + writer.quote(Source.FILE), "s." + writer.quote(Source.ROW)));
        }
        if (fates != null) {
            all.add(new Column(FATE, all.get(all.size() - 1).type(), true));
            values.add("f.fate");
        }
        if (hasDeletes) {
            all.add(Source.deletesColumn(writer));
            values.add("s." + writer.quote(Source.DELETES));
        }
        writer.tables().create(kept, all, List.of());

        String join = " JOIN (%s) f ON f.file_number = s.%s AND f.row_in_file = s.%s"
                .formatted(fates, writer.quote(Source.FILE), writer.quote(Source.ROW));
        String select = "SELECT " + String.join(", ", values) + " FROM " + writer.nameOf(table) + " s";
        writer.rows().insert(kept, all, fates == null ? select : select + join);
        writer.staging().expectJoins(kept);
        return new StagedRows(
                writer,
                layout,
                kept,
                provable,
                paths,
                loadedAt,
                hasDeletes ? "NOT " + writer.quote(Source.DELETES) : null);
    }
}

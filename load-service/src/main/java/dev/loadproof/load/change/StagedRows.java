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
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table of staged rows, and SQL for them as the target would hold them.
 *
 * @param columns in the order of the loaded ones, each in the type that it was staged in */
record StagedRows(
        Writer writer,
        Layout layout,
        TableReference table,
        List<Column> columns,
        List<String> paths,
        Instant loadedAt) {
    static final String FATE = "_loadproof_fate";
    /** A query of the filled columns, and of these others of the stage. */
    String converted(String... others) {
        List<String> values = new ArrayList<>();
        List<Column> loaded = layout.loaded();
        IntStream.range(0, columns.size())
                .forEach(i -> values.add(writer.staging()
                                .convert(
                                        writer.quote(columns.get(i).name()),
                                        columns.get(i).type(),
                                        loaded.get(i).type())
                        + " AS " + writer.quote(loaded.get(i).name())));
        layout.metadata()
                .forEach((kind, column) -> values.add(
                        writer.staging().convert(kind.value(writer, paths, loadedAt), kind.type(writer), column.type())
                                + " AS " + writer.quote(column.name())));
        Stream.of(others).map(writer::quote).forEach(values::add);
        return "SELECT " + String.join(", ", values) + " FROM " + writer.nameOf(table);
    }
    /** Whether the proof could compare these types with the table's by value. Text that the engine parses has no such meaning. */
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
     * @param fates a query of file, row and fate for the rows to keep; null for all of them */
    StagedRows moveTo(TableReference kept, boolean numbered, @Nullable String fates) {
        List<Column> loaded = layout.loaded();
        List<Column> provable = IntStream.range(0, columns.size())
                .mapToObj(i -> canProve(columns.get(i).type(), loaded.get(i).type())
                        ? columns.get(i)
                        : new Column(columns.get(i).name(), loaded.get(i).type(), true))
                .toList();
        List<Column> all = new ArrayList<>(provable);
        List<String> values = new ArrayList<>();
        IntStream.range(0, columns.size())
                .forEach(i -> values.add(writer.staging()
                        .convert(
                                "s." + writer.quote(columns.get(i).name()),
                                columns.get(i).type(),
                                provable.get(i).type())));
        if (numbered) {
            all.addAll(Source.position(writer));
            values.addAll(List.of("s." + writer.quote(Source.FILE), "s." + writer.quote(Source.ROW)));
        }
        if (fates != null) {
            all.add(new Column(FATE, all.get(all.size() - 1).type(), true));
            values.add("f.fate");
        }
        writer.tables().create(kept, all, List.of());
        writer.transaction().resumeAfterDdl();
        writer.rows()
                .insert(
                        kept,
                        all,
                        "SELECT " + String.join(", ", values) + " FROM " + writer.nameOf(table) + " s"
                                + (fates == null
                                        ? ""
                                        : " JOIN (" + fates + ") f ON f.file_number = s." + writer.quote(Source.FILE)
                                                + " AND f.row_in_file = s." + writer.quote(Source.ROW)));
        writer.staging().expectJoins(kept);
        return new StagedRows(writer, layout, kept, provable, paths, loadedAt);
    }
}

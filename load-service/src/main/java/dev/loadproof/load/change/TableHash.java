package dev.loadproof.load.change;

import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.load.Writer;
import dev.loadproof.warehouse.types.Column;
import dev.loadproof.warehouse.types.Operand;
import java.util.List;

/** A table's count of rows and the warehouse's own hash of some columns, as one text. */
final class TableHash {
    private TableHash() {}

    static String of(Writer writer, TableReference table, List<Column> columns) {
        return ofValues(
                writer,
                table,
                columns.stream()
                        .map(column -> Operand.of(writer.quote(column.name()), column.type()))
                        .toList());
    }

    static String ofValues(Writer writer, TableReference table, List<Operand> operands) {
        String total = writer.values().hashes().orElseThrow().nativeTotal(operands);
        String select = "SELECT count(*), " + total + " FROM " + writer.nameOf(table);
        return writer.session().one(select, row -> row.getLong(1) + " " + row.getString(2));
    }
}

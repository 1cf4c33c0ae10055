package dev.loadproof.warehouse.load;

import static java.util.stream.Collectors.joining;

import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.types.Column;
import dev.loadproof.warehouse.types.ColumnType;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Creates, alters and drops tables. */
public interface TableDdl {
    Statements sql();

    /** The engine's type for one of the {@link NeutralTypes}. */
    ColumnType typeFor(ColumnType portable);

    /** The name that a new schema, table or column gets when a user or a file spells it so. */
    default String newName(String spelled) {
        return sql().session().dialect().folded(spelled);
    }

    /** What is left of a name on an engine that cuts long ones short. */
    default String storedName(String spelled) {
        return spelled;
    }

    void createSchemaOf(TableReference table);

    default void create(TableReference table, List<Column> columns, List<String> primaryKey) {
        String key = primaryKey.isEmpty()
                ? ""
                : primaryKey.stream().map(sql()::quote).collect(joining(", ", ", PRIMARY KEY (", ")"));
        sql().run("CREATE " + modifiersOf(table) + "TABLE " + sql().nameOf(table)
                + columns.stream()
                        .map(column -> sql().quote(column.name()) + " "
                                + column.type().declared() + (column.nullable() ? "" : " NOT NULL"))
                        .collect(joining(", ", " (", key + ")")));
    }

    /** What stands between CREATE and TABLE. */
    default String modifiersOf(TableReference table) {
        return "";
    }

    default void createCopy(TableReference copy, TableReference original) {
        sql().run("CREATE TABLE " + sql().nameOf(copy) + " AS SELECT * FROM " + sql().nameOf(original));
    }

    /** Puts a new table in the old one's place, all or nothing. {@code filling} gets the new table while it is empty. */
    default void recreate(
            TableReference table, List<Column> columns, List<String> primaryKey, Consumer<TableReference> filling) {
        drop(table);
        create(table, columns, primaryKey);
        filling.accept(table);
    }

    default void addColumn(TableReference table, Column column) {
        sql().run("ALTER TABLE " + sql().nameOf(table) + " ADD COLUMN " + sql().quote(column.name()) + " "
                + column.type().declared());
    }

    /**
     * Changes the types of some columns, and converts their values.
     *
     * @param changes what each of those columns becomes
     * @param check gets the table that has the new types, while a failure can still undo the change
     */
    default void retype(TableReference table, Map<Column, Column> changes, Consumer<TableReference> check) {
        changes.values()
                .forEach(column -> sql().run(
                                "ALTER TABLE " + sql().nameOf(table) + " ALTER COLUMN " + sql().quote(column.name())
                                        + " SET DATA TYPE " + column.type().declared()));
        check.accept(table);
    }

    default void drop(TableReference table) {
        sql().run("DROP TABLE IF EXISTS " + sql().nameOf(table));
    }
}

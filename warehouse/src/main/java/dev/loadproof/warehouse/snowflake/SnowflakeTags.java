package dev.loadproof.warehouse.snowflake;

import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.load.Statements;
import dev.loadproof.warehouse.load.TagStore;
import dev.loadproof.warehouse.load.Tags;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Snowflake's own tags. Loadproof manages those that were set by hand and lie in the governance schema. A tag from another schema is set when it is declared, but never unset. */
record SnowflakeTags(Statements sql, List<String> governance) implements TagStore {
    /** The column is empty for a tag on the table. */
    private record Applied(String column, List<String> tag, String value) {}

    /** Each tag that lies on the table or a column itself, however it came there, in words. */
    static List<String> ownedBy(Statements sql, TableReference table) {
        return applied(sql, table, "").stream()
                .map(applied ->
                        String.join(".", applied.tag) + (applied.column.isEmpty() ? "" : " on " + applied.column))
                .toList();
    }

    private boolean isOurs(List<String> tag) {
        return tag.subList(0, 2).equals(governance);
    }

    @Override
    public Tags of(TableReference table) {
        Map<String, Map<String, String>> byColumn = new LinkedHashMap<>();
        appliedTo(table)
                .forEach(applied -> byColumn.computeIfAbsent(applied.column, first -> new TreeMap<>())
                        .put(isOurs(applied.tag) ? applied.tag.get(2) : String.join(".", applied.tag), applied.value));
        return Tags.split(byColumn);
    }

    private List<Applied> appliedTo(TableReference table) {
        return applied(sql, table, "APPLY_METHOD = 'MANUAL' AND ");
    }

    /** Both functions also list what is inherited, propagated or classified. */
    private static List<Applied> applied(Statements sql, TableReference table, String condition) {
        String select = "SELECT %s, TAG_DATABASE, TAG_SCHEMA, TAG_NAME, TAG_VALUE FROM TABLE("
                + Namespace.of(table).informationSchema().replace("%", "%%")
                + ".%s(%s, 'table')) WHERE " + condition + "LEVEL = '%s'";
        String name = SnowflakeSql.literal(sql.nameOf(table));
        String both = select.formatted("''", "TAG_REFERENCES", name, "TABLE") + " UNION ALL "
                + select.formatted("COLUMN_NAME", "TAG_REFERENCES_ALL_COLUMNS", name, "COLUMN");
        Supplier<List<Applied>> read = () -> sql.session().list(both, row -> {
            List<String> tag = List.of(row.getString(2), row.getString(3), row.getString(4));
            return new Applied(row.getString(1), tag, row.getString(5));
        });
        // A dry run has not created its table.
        return sql.isDryRun() ? SnowflakeErrors.ifAllowed(read).orElse(List.of()) : read.get();
    }

    @Override
    public void sync(TableReference table, Tags declared) {
        List<Applied> wanted = new ArrayList<>();
        BiConsumer<String, Map<String, String>> want =
                (column, tags) -> tags.forEach((name, value) -> wanted.add(new Applied(column, resolved(name), value)));
        want.accept(Tags.TABLE, declared.table());
        declared.columns().forEach(want);
        List<Applied> present = appliedTo(table);
        Function<Applied, String> alter = applied -> "ALTER TABLE " + sql.nameOf(table)
                + (applied.column.isEmpty() ? "" : " MODIFY COLUMN " + SnowflakeSql.name(applied.column));
        wanted.stream()
                .filter(applied -> !present.contains(applied))
                .forEach(applied -> sql.run(alter.apply(applied) + " SET TAG " + SnowflakeSql.name(applied.tag) + " = "
                        + SnowflakeSql.literal(applied.value)));
        present.stream()
                .filter(applied -> isOurs(applied.tag)
                        && wanted.stream()
                                .noneMatch(kept -> kept.column.equals(applied.column) && kept.tag.equals(applied.tag)))
                .forEach(applied -> sql.run(alter.apply(applied) + " UNSET TAG " + SnowflakeSql.name(applied.tag)));
    }

    private List<String> resolved(String name) {
        List<String> parts = SnowflakeSql.partsOf(name, "a tag");
        return Stream.concat(governance.stream().limit(3L - parts.size()), parts.stream())
                .toList();
    }
}

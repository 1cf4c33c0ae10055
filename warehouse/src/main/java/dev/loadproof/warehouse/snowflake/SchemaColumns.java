package dev.loadproof.warehouse.snowflake;

import static java.util.stream.Collectors.groupingBy;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.types.Column;
import dev.loadproof.warehouse.types.ColumnType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The columns and primary keys of one schema's tables, in few statements and never cut short. */
final class SchemaColumns {
    private static final int TABLES_PER_STATEMENT = 1000;

    /** Listing a whole schema's keys is slower than asking for these many tables. */
    private static final int FEW_TABLES = 3;

    private SchemaColumns() {}

    /** A table that does not exist, or that the role cannot see, is absent. */
    static Map<String, List<Column>> of(Session session, Namespace schema, List<String> tables) {
        Map<String, List<Column>> columns = new HashMap<>();
        int size = TABLES_PER_STATEMENT;
        for (int from = 0; from < tables.size(); ) {
            List<String> batch = tables.subList(from, Math.min(tables.size(), from + Math.max(size, 1)));
            try {
                columns.putAll(size == 0 ? shown(session, schema, batch.get(0)) : selected(session, schema, batch));
                from += batch.size();
            } catch (LoadproofException e) {
                if (size == 0 || !SnowflakeErrors.hasCode(e, SnowflakeErrors.TOO_MUCH_DATA)) {
                    throw e;
                }
                size = batch.size() / 2;
            }
        }
        return columns;
    }

    private static Map<String, List<Column>> selected(Session session, Namespace schema, List<String> tables) {
        Map<String, List<Column>> columns = new HashMap<>();
        String sql = """
                SELECT TABLE_NAME, COLUMN_NAME, IS_NULLABLE, DATA_TYPE, COALESCE(CHARACTER_MAXIMUM_LENGTH, NUMERIC_PRECISION, -1),
                  COALESCE(NUMERIC_SCALE, 0), COALESCE(DATETIME_PRECISION, -1)
                FROM %s AND TABLE_NAME IN (%s)
                ORDER BY TABLE_NAME, ORDINAL_POSITION""".formatted(schema.rowsIn("COLUMNS"), SnowflakeSql.literals(tables));
        session.forEach(sql, row -> {
            ColumnType type = SnowflakeTypes.of(row.getString(4), row.getInt(5), row.getInt(6), row.getInt(7));
            Column column = new Column(row.getString(2), type, !row.getString(3).equals("NO"));
            columns.computeIfAbsent(row.getString(1), table -> new ArrayList<>())
                    .add(column);
        });
        return columns;
    }

    private static Map<String, List<Column>> shown(Session session, Namespace schema, String table) {
        List<Column> columns = session.list(
                "SHOW COLUMNS IN " + schema.sql(table),
                row -> new Column(
                        row.getString("column_name"),
                        SnowflakeTypes.parseJson(row.getString("data_type")),
                        row.getString("null?").equals("true")));
        if (columns.size() >= TableList.SHOW_CAP) {
            throw LoadproofException.invalid(schema.sql(table) + " has more columns than Snowflake will list."
                    + " Compare views of fewer than " + TableList.SHOW_CAP + " columns instead.");
        }
        return Map.of(table, columns);
    }

    /** Only DESCRIBE gives a type such as VECTOR(FLOAT, 3) whole. */
    static List<Column> described(Session session, String table) {
        return session.list(
                "DESCRIBE TABLE " + table,
                row -> new Column(
                        row.getString("name"),
                        SnowflakeTypes.parse(row.getString("type")),
                        !"N".equals(row.getString("null?"))));
    }

    private record KeyColumn(String table, String column, int position) {}

    static Map<String, List<String>> primaryKeys(Session session, Namespace schema, List<String> tables) {
        Optional<List<KeyColumn>> ofSchema = tables.size() <= FEW_TABLES
                ? Optional.empty()
                : keysIn(session, "SCHEMA " + schema.sql()).filter(keys -> keys.size() < TableList.SHOW_CAP);
        return ofSchema.map(List::stream)
                .orElseGet(() -> tables.stream()
                        .flatMap(table -> keysIn(session, "TABLE " + schema.sql(table)).orElse(List.of()).stream()))
                .sorted(Comparator.comparingInt(KeyColumn::position))
                .collect(groupingBy(KeyColumn::table, Collectors.mapping(KeyColumn::column, Collectors.toList())));
    }

    /** Refused for a view. */
    private static Optional<List<KeyColumn>> keysIn(Session session, String scope) {
        return SnowflakeErrors.ifAllowed(() -> session.list(
                "SHOW PRIMARY KEYS IN " + scope,
                row -> new KeyColumn(
                        row.getString("table_name"), row.getString("column_name"), row.getInt("key_sequence"))));
    }
}

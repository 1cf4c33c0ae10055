package dev.loadproof.warehouse.duckdb;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.load.Incoming;
import dev.loadproof.warehouse.load.Refusal;
import dev.loadproof.warehouse.load.Source;
import dev.loadproof.warehouse.load.Statements;
import dev.loadproof.warehouse.load.TableRules;
import dev.loadproof.warehouse.types.Column;
import java.sql.Array;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A refused row ends DuckDB's transaction, so such rows are found by a query for each constraint. */
record DuckDbRules(Statements sql, TableReference table) implements TableRules {
    private static final String POSITION = Source.FILE + ", " + Source.ROW;

    /** @param parent the table that a foreign key refers to */
    private record Constraint(
            String type, String name, String check, List<String> columns, String parent, List<String> parentColumns) {}

    private <T> List<T> about(String select, String condition, Session.RowMapper<T> mapper) {
        return sql.session()
                .list(
                        select
                                + " WHERE database_name = coalesce(?, current_database()) AND schema_name = ? AND table_name = ? AND "
                                + condition,
                        mapper,
                        table.database(),
                        table.schema(),
                        table.table());
    }

    private Map<String, String> expressions(String condition) {
        Map<String, String> expressions = new LinkedHashMap<>();
        about(
                        "SELECT column_name, column_default FROM duckdb_columns()",
                        condition + " ORDER BY column_index",
                        row -> Map.entry(row.getString(1), row.getString(2)))
                .forEach(column -> expressions.put(column.getKey(), column.getValue()));
        return expressions;
    }

    @Override
    public Set<String> defaulted() {
        return expressions("column_default <> 'NULL'").keySet();
    }

    @Override
    public Map<String, String> generated() {
        return expressions("is_generated");
    }

    @Override
    public boolean refusedARow(LoadproofException failure) {
        return failure.detailMatches(text -> text.contains("Constraint Error"));
    }

    /** Rows that are wrong in themselves come first, since a unique value that one of them holds is free for another. */
    @Override
    public List<Refusal> refusedAmong(Incoming rows, int most) {
        String staying = "SELECT * FROM " + sql.nameOf(table) + " t"
                + (rows.sameKey() == null ? "" : " ANTI JOIN (" + rows.query() + ") s ON " + rows.sameKey());
        String with = "WITH lp_new AS (" + asInTable(rows) + "), lp_staying AS (" + staying + ") ";
        List<Constraint> constraints = constraints();
        List<Refusal> refused = new ArrayList<>();
        BiConsumer<String, Constraint> collect = (from, constraint) -> refused.addAll(sql.session()
                .list(
                        with + "SELECT " + POSITION + " FROM " + from + " ORDER BY 1, 2 LIMIT " + most,
                        Refusal.because(wordsOf(constraint))));
        constraints.forEach(constraint -> collect.accept(breaking(constraint), constraint));
        List<Constraint> unique = constraints.stream()
                .filter(constraint -> constraint.type.matches("UNIQUE|PRIMARY KEY"))
                .toList();
        if (refused.isEmpty()) {
            unique.forEach(constraint -> collect.accept(repeating(constraint, unique), constraint));
        }
        return refused;
    }

    private String asInTable(Incoming rows) {
        Map<String, String> defaults = expressions("column_default IS NOT NULL");
        Map<String, String> generated = generated();
        Set<String> given = rows.columns().stream().map(Column::name).collect(toSet());
        StringJoiner stored = new StringJoiner(", ", "SELECT ", ", " + POSITION + " FROM (" + rows.query() + ") s");
        for (Column column : sql.session().describe(table).columns()) {
            String name = sql.quote(column.name());
            String otherwise = "CAST(" + defaults.getOrDefault(column.name(), "NULL") + " AS " + column.type() + ")";
            if (!generated.containsKey(column.name())) {
                stored.add((given.contains(column.name())
                                ? "s." + name
                                : rows.merges()
                                        ? "CASE WHEN t.lp_present THEN t." + name + " ELSE " + otherwise + " END"
                                        : otherwise)
                        + " AS " + name);
            }
        }
        String matched = rows.merges()
                ? " LEFT JOIN (SELECT true AS lp_present, * FROM " + sql.nameOf(table) + ") t ON " + rows.sameKey()
                : "";
        return generated.entrySet().stream()
                .map(column -> ", " + column.getValue() + " AS " + sql.quote(column.getKey()))
                .collect(joining("", "SELECT *", " FROM (" + stored + matched + ")"));
    }

    private List<Constraint> constraints() {
        Session.RowMapper<Constraint> mapper = row -> new Constraint(
                row.getString(1),
                row.getString(2),
                row.getString(3),
                textsOf(row.getArray(4)),
                row.getString(5),
                textsOf(row.getArray(6)));
        String quoted = "[concat('\"', replace(c, '\"', '\"\"'), '\"') FOR c IN %s]";
        return Stream.concat(
                        about(
                                "SELECT constraint_type, constraint_name, concat(expression), %s, concat(referenced_table), %s FROM duckdb_constraints()"
                                        .formatted(
                                                quoted.formatted("constraint_column_names"),
                                                quoted.formatted("referenced_column_names")),
                                "true",
                                mapper)
                                .stream(),
                        about(
                                "SELECT 'UNIQUE', index_name, '', CAST(expressions AS VARCHAR[]), '', [] FROM duckdb_indexes()",
                                "is_unique",
                                mapper)
                                .stream())
                .toList();
    }

    static List<String> textsOf(Array array) throws SQLException {
        return Stream.of((Object[]) array.getArray()).map(String::valueOf).toList();
    }

    /** What stands after FROM for the rows that break a constraint, whatever the other new rows hold. */
    private String breaking(Constraint constraint) {
        return switch (constraint.type) {
            case "CHECK" -> "lp_new WHERE NOT (" + constraint.check + ")";
            case "NOT NULL" -> "lp_new WHERE " + constraint.columns.get(0) + " IS NULL";
            case "FOREIGN KEY" ->
                "lp_new WHERE " + noneNull(constraint) + " AND NOT "
                        + occurs(
                                constraint.columns,
                                constraint.parentColumns,
                                sql.nameOf(table.sibling(constraint.parent)));
            default -> "lp_new WHERE " + occurs(constraint.columns, constraint.columns, "lp_staying");
        };
    }

    /** Whether a new row's values are those of some row of another table. */
    private static String occurs(List<String> values, List<String> others, String other) {
        StringJoiner renamed = new StringJoiner(", ");
        StringJoiner equal = new StringJoiner(" AND ");
        for (int i = 0; i < values.size(); i++) {
            renamed.add(others.get(i) + " AS lp_key" + i);
            equal.add(values.get(i) + " = lp_key" + i);
        }
        return "EXISTS (FROM (SELECT " + renamed + " FROM " + other + ") WHERE " + equal + ")";
    }

    /** The rows that repeat a unique value of an earlier row, which is sure to be loaded. */
    private static String repeating(Constraint constraint, List<Constraint> unique) {
        Function<Constraint, String> isFirst =
                each -> "(NOT (%s) OR row_number() OVER (PARTITION BY %s ORDER BY %s) = 1)"
                        .formatted(noneNull(each), String.join(", ", each.columns), POSITION);
        return "(SELECT *, %s AS lp_first FROM lp_new) WHERE %s QUALIFY NOT lp_first AND bool_or(lp_first) OVER (PARTITION BY %s)"
                .formatted(
                        unique.stream().map(isFirst).collect(joining(" AND ")),
                        noneNull(constraint),
                        String.join(", ", constraint.columns));
    }

    private static String noneNull(Constraint constraint) {
        return constraint.columns.stream().map(value -> value + " IS NOT NULL").collect(joining(" AND "));
    }

    private static String wordsOf(Constraint constraint) {
        return constraint.type.equals("NOT NULL")
                ? "leaves the NOT NULL column " + constraint.columns.get(0) + " empty"
                : "breaks the " + Names.fold(constraint.type) + " constraint \"" + constraint.name + "\"";
    }

    /** A foreign key changes nothing in DuckDB, so only a table that some trigger names can change. */
    @Override
    public Supplier<List<String>> watchOtherTables() {
        if (about("SELECT 1 FROM duckdb_triggers()", "true", row -> true).isEmpty()) {
            return List::of;
        }
        List<TableReference> named = sql.session()
                .list(
                        """
SELECT database_name, schema_name, table_name FROM duckdb_tables() t
WHERE EXISTS (FROM duckdb_triggers() g WHERE contains(lower(replace(g.sql, '""', '"')), lower(t.table_name)))""",
                        row -> new TableReference(
                                table.connection(), row.getString(1), row.getString(2), row.getString(3), false));
        Map<String, String> before = named.stream()
                .map(sql::nameOf)
                .filter(name -> !name.equals(sql.nameOf(table)))
                .collect(toMap(name -> name, this::contentOf));
        return () -> before.keySet().stream()
                .filter(name -> !contentOf(name).equals(before.get(name)))
                .sorted()
                .toList();
    }

    private String contentOf(String name) {
        return sql.session()
                .texts("SELECT concat(count(*), ' ', sum(md5_number_lower(CAST(lp_row AS VARCHAR)))) FROM " + name
                        + " lp_row")
                .get(0);
    }
}

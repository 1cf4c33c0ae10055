package dev.loadproof.warehouse.duckdb;

import static java.util.stream.Collectors.joining;

import dev.loadproof.config.Json;
import dev.loadproof.config.Names;
import dev.loadproof.model.option.SqlText;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.repair.Constraints;
import dev.loadproof.warehouse.repair.RepairSql;
import dev.loadproof.warehouse.types.Column;
import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Kind;
import dev.loadproof.warehouse.types.Operand;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** @param ownDatabase quoted, as the file's name gives it */
record DuckDbRepair(String ownDatabase) implements RepairSql {
    private static final String IN_SCHEMA =
            " WHERE database_name = coalesce($1, current_database()) AND schema_name = $2 AND ";

    @Override
    public String engineName() {
        return "DuckDB";
    }

    @Override
    public ForeignKeyChecks foreignKeyChecks() {
        return ForeignKeyChecks.AGAINST_COMMITTED_ROWS;
    }

    @Override
    public Optional<Constraints> constraintsOf(Session session, TableReference table) {
        @Nullable Object[] name = {table.database(), table.schema(), table.table()};
        String own = IN_SCHEMA + "table_name = $3";
        if (session.texts("SELECT table_name FROM duckdb_tables()" + own, name).isEmpty()) {
            return Optional.empty();
        }
        List<Column> columns = session.describe(table).columns();
        Names<String> known = Names.of(columns.stream().map(Column::name).toList());
        List<Constraints.Unique> uniques = new ArrayList<>();
        Set<String> rewriting = new HashSet<>();
        columns.stream()
                .filter(column -> column.type().kind() == Kind.NESTED)
                .forEach(column -> rewriting.add(column.name()));
        session.forEach(
                "SELECT constraint_column_names, constraint_type <> 'FOREIGN KEY' FROM duckdb_constraints()" + own
                        + " AND constraint_type IN ('PRIMARY KEY', 'UNIQUE', 'FOREIGN KEY') UNION ALL SELECT CAST(expressions AS VARCHAR[]), is_unique FROM duckdb_indexes()"
                        + own,
                row -> {
                    List<String> parts = textsOf(row, 1);
                    parts.stream()
                            .flatMap(part -> Stream.concat(Stream.of(part), SqlText.tokensOf(part).stream()))
                            .forEach(word -> known.find(word).ifPresent(rewriting::add));
                    List<String> plain = parts.stream()
                            .flatMap(part -> known.find(StringUtils.unwrap(part, '"')).stream())
                            .toList();
                    if (row.getBoolean(2) && plain.size() == parts.size()) {
                        uniques.add(new Constraints.Unique(plain, false));
                    }
                },
                name);
        return Optional.of(new Constraints(
                known.find("rowid").isPresent() ? List.of() : List.of("rowid"),
                Set.of(),
                rewriting,
                session.texts(
                        "SELECT expression FROM duckdb_constraints()" + own + " AND constraint_type = 'CHECK'", name),
                uniques,
                foreignKeys(session, table),
                List.of(),
                false,
                !session.texts("SELECT trigger_name FROM duckdb_triggers()" + own, name)
                        .isEmpty()));
    }

    /** A key cannot leave its schema. Its names are as they were typed, in any letter case. */
    private static List<Constraints.ForeignKey> foreignKeys(Session session, TableReference table) {
        return session.list(
                "SELECT table_name, constraint_column_names, parent, referenced_column_names FROM duckdb_constraints() JOIN (SELECT schema_oid, table_name AS parent FROM duckdb_tables()) p"
                        + " USING (schema_oid)" + IN_SCHEMA
                        + "lower(parent) = lower(referenced_table) AND $3 IN (table_name, parent)",
                row -> new Constraints.ForeignKey(
                        table.sibling(row.getString(1)),
                        textsOf(row, 2),
                        table.sibling(row.getString(3)),
                        textsOf(row, 4),
                        false),
                table.database(),
                table.schema(),
                table.table());
    }

    private static List<String> textsOf(ResultSet row, int column) throws SQLException {
        return DuckDbRules.textsOf(row.getArray(column));
    }

    @Override
    public List<String> settings(Session session) {
        return List.of("SET TimeZone = 'UTC'", "SET Calendar = 'gregorian'");
    }

    /** Only JSON has an escape for every character. */
    @Override
    public String literal(String text) {
        return text.chars().anyMatch(Character::isISOControl)
                ? "('" + Json.write(text).replace("'", "''") + "'::JSON ->> '$')"
                : "'" + text.replace("'", "''") + "'";
    }

    /** DuckDB reads one literal of JSON many times faster than a list of VALUES. */
    @Override
    public String listed(List<Row> rows, List<String> names) {
        String json = rows.stream()
                .map(row -> Json.write(Stream.concat(
                                row.cells().stream(), Stream.of(row.remark()).filter(remark -> !remark.isEmpty()))
                        .toList()))
                .collect(joining(",\n  ", "[\n  ", "]"));
        return IntStream.range(0, names.size())
                        .mapToObj(i -> "lp_cells[" + (i + 1) + "] AS " + names.get(i))
                        .collect(joining(", ", "(SELECT ", " FROM "))
                + "(SELECT unnest(from_json('" + json.replace("'", "''") + "', '[[\"VARCHAR\"]]')) AS lp_cells)) v";
    }

    @Override
    public String fromText(String text, Operand column) {
        String type = column.type().declared();
        String readable = switch (column.domain()) {
            case BINARY -> "unhex(" + text + ")";
            case DATE, TIMESTAMP, INSTANT -> "regexp_replace(" + text + ", '^([^ ]+)(.*) BC$', '\\1 (BC)\\2')";
            case STRUCTURE -> "CAST(" + text + " AS JSON)";
            default -> text;
        };
        return "CAST(" + readable + " AS " + type + ")";
    }

    /** The text of a union or a variant does not say which type it holds. */
    @Override
    public Optional<String> ownText(String value, ColumnType type) {
        return Set.of(Kind.NESTED, Kind.INTERVAL, Kind.ZONED_TIME).contains(type.kind())
                        && !type.declared().matches("(?s).*\\b(UNION|VARIANT)\\b.*")
                ? Optional.of("CAST(" + value + " AS VARCHAR)")
                : Optional.empty();
    }

    @Override
    public String temporary(TableReference beside, String name) {
        return "temp.main." + name;
    }

    /** Without the file's name, so that the script can be tried on a copy; unless the schema could be taken for a database. */
    @Override
    public String inScript(String from) {
        String rest = from.substring(from.startsWith(ownDatabase + ".") ? ownDatabase.length() + 1 : 0);
        return Stream.of(ownDatabase, "\"temp\"", "\"system\"")
                        .anyMatch(database -> Names.fold(rest).startsWith(Names.fold(database) + "."))
                ? from
                : rest;
    }
}

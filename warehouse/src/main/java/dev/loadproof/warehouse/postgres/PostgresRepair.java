package dev.loadproof.warehouse.postgres;

import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.repair.Constraints;
import dev.loadproof.warehouse.repair.Escapes;
import dev.loadproof.warehouse.repair.RepairSql;
import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Domain;
import dev.loadproof.warehouse.types.Kind;
import dev.loadproof.warehouse.types.Operand;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

final class PostgresRepair implements RepairSql {
    private static final String FAMILY = """
            WITH RECURSIVE family (member) AS (
              SELECT ?::regclass::oid UNION SELECT inhrelid FROM pg_inherits JOIN family ON inhparent = member)
            """;
    private static final String NAMES =
            "ARRAY(SELECT attname::text FROM unnest(%s) WITH ORDINALITY k (n, place) JOIN pg_attribute ON attrelid = %s AND attnum = n ORDER BY place)";
    private static final String TABLE =
            "(SELECT ARRAY[nspname::text, relname::text] FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace WHERE pg_class.oid = %s)";

    @Override
    public String engineName() {
        return "PostgreSQL";
    }

    @Override
    public ForeignKeyChecks foreignKeyChecks() {
        return ForeignKeyChecks.AFTER_EACH_STATEMENT;
    }

    @Override
    public Optional<Constraints> constraintsOf(Session session, TableReference table) {
        String name = session.dialect().nameOf(table);
        String kind = session.texts("SELECT relkind FROM pg_class WHERE oid = ?::regclass", name)
                .get(0);
        if (!kind.matches("[rp]")) {
            return Optional.empty();
        }
        return Optional.of(new Constraints(
                List.of("tableoid", "ctid"),
                Set.copyOf(session.texts(
                        "SELECT attname FROM pg_attribute WHERE attrelid = ?::regclass AND attidentity = 'a'", name)),
                Set.of(),
                session.texts(
                        "SELECT pg_get_expr(conbin, conrelid) FROM pg_constraint WHERE conrelid = ?::regclass AND contype = 'c'",
                        name),
                session.list(
                        "SELECT " + NAMES.formatted("(indkey::int2[])[0:indnkeyatts - 1]", "indrelid")
                                + ", indimmediate FROM pg_index WHERE indrelid = ?::regclass AND indisunique AND indpred IS NULL AND indexprs IS NULL",
                        row -> new Constraints.Unique(textsOf(row, 1), row.getBoolean(2)),
                        name),
                foreignKeys(session, table),
                session.list(
                        FAMILY + "SELECT " + TABLE.formatted("member") + " FROM family WHERE member <> ?::regclass",
                        row -> tableIn(row, 1, table),
                        name,
                        name),
                kind.equals("p"),
                !session.texts(
                                FAMILY
                                        + "SELECT tgname FROM pg_trigger JOIN family ON tgrelid = member WHERE NOT tgisinternal AND tgenabled <> 'D'",
                                name)
                        .isEmpty()));
    }

    /** A key of a partitioned table has a copy for each partition, which says nothing new. */
    private static List<Constraints.ForeignKey> foreignKeys(Session session, TableReference table) {
        return session.list(
                FAMILY
                        + """
                , touching AS (SELECT * FROM pg_constraint WHERE contype = 'f' AND (conrelid IN (TABLE family) OR confrelid IN (TABLE family)))
                SELECT %s, %s, %s, %s, confdeltype NOT IN ('a', 'r') OR confupdtype NOT IN ('a', 'r')
                FROM touching WHERE conparentid NOT IN (SELECT oid FROM touching) ORDER BY conname""".formatted(
                                        TABLE.formatted("conrelid"),
                                        NAMES.formatted("conkey", "conrelid"),
                                        TABLE.formatted("confrelid"),
                                        NAMES.formatted("confkey", "confrelid")),
                row -> new Constraints.ForeignKey(
                        tableIn(row, 1, table),
                        textsOf(row, 2),
                        tableIn(row, 3, table),
                        textsOf(row, 4),
                        row.getBoolean(5)),
                session.dialect().nameOf(table));
    }

    private static List<String> textsOf(ResultSet row, int column) throws SQLException {
        return List.of((String[]) row.getArray(column).getArray());
    }

    private static TableReference tableIn(ResultSet row, int column, TableReference beside) throws SQLException {
        List<String> name = textsOf(row, column);
        return new TableReference(beside.connection(), null, name.get(0), name.get(1), false);
    }

    /** One snapshot keeps a live source still. With row_security off, a policy that would hide a referring row is an error. */
    @Override
    public List<String> settings(Session session) {
        List<String> settings = new ArrayList<>(List.of(
                "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ",
                "SET LOCAL client_encoding = 'UTF8'",
                "SET LOCAL DateStyle = 'ISO'",
                "SET LOCAL row_security = off"));
        settings.addAll(List.of(Postgres.SETTINGS.split("; ", -1)));
        settings.add(session.texts(
                        "SELECT 'SET LOCAL search_path = ' || coalesce(string_agg(quote_ident(s), ', '), '''''') FROM unnest(current_schemas(false)) s")
                .get(0));
        return settings;
    }

    @Override
    public String literal(String text) {
        String escaped = Escapes.of(text, code -> "\\u%04x".formatted(code));
        return (escaped.equals(text) ? "'" : "E'") + escaped.replace("'", "''") + "'";
    }

    @Override
    public String fromText(String text, Operand column) {
        ColumnType type = column.type();
        if (type.kind() == Kind.NESTED && column.domain() == Domain.STRUCTURE) {
            // JSON has no word for these, but takes them as strings.
            String json = type.declared().matches("(real|double precision|numeric)[\\[(].*")
                    ? "regexp_replace(" + text + ", '-?Infinity|NaN', '\"\\&\"', 'g')"
                    : text;
            return "(SELECT v FROM json_to_record(('{\"v\":' || " + json + " || '}')::json) AS r (v " + type + "))";
        }
        return column.domain() == Domain.BINARY
                ? "decode(" + text + ", 'hex')"
                : "CAST(" + text
                        + (type.declared().equals("money") && column.domain() != Domain.TEXT_FORM ? "::numeric" : "")
                        + " AS " + type + ")";
    }

    @Override
    public Optional<String> ownText(String value, ColumnType type) {
        return Set.of(Kind.NESTED, Kind.INTERVAL, Kind.ZONED_TIME).contains(type.kind())
                        || type.declared().equals("numeric")
                ? Optional.of("(" + value + ")::text")
                : Optional.empty();
    }

    @Override
    public String temporary(TableReference beside, String name) {
        return "pg_temp." + name;
    }

    @Override
    public String createTemporary(String name, String columns) {
        return "CREATE TEMPORARY TABLE " + name + " (" + columns + ") ON COMMIT DROP";
    }

    @Override
    public Optional<String> lock(String table) {
        return Optional.of("LOCK TABLE " + table + " IN EXCLUSIVE MODE");
    }

    @Override
    public Optional<String> analyze(String table) {
        return Optional.of("ANALYZE " + table);
    }
}

package dev.loadproof.testkit.snowflake;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;

/** The loopback server's SHOW, DESCRIBE and EXPLAIN, in their documented shapes. */
record Listings(Conversation session) {
    private Reply plan(List<Tokens.Token> query) {
        session.rows("EXPLAIN " + new Translation(session).of(query));
        List<Map<String, Object>> steps = session.account()
                .shapes
                .scannedBy(query, session)
                .map(table -> Map.<String, Object>of(
                        "operation",
                        session.governance().rowPolicyOf(table).isPresent()
                                ? "DynamicSecureView"
                                : session.account().shapes.of(table).query().isEmpty() ? "TableScan" : "SecureView",
                        "objects",
                        List.of(table.stream()
                                .map(part -> '"' + part.replace("\"", "\"\"") + '"')
                                .collect(joining(".")))))
                .toList();
        return Reply.shown(
                List.of("content"),
                List.of(List.of(JsonMapper.shared()
                        .writeValueAsString(
                                Map.of("GlobalStats", Map.of("bytesAssigned", 4096), "Operations", List.of(steps))))));
    }

    /** Like Snowflake, it lists the views of the information schema too. */
    private Reply objects(Cursor cursor) {
        String like = cursor.take("LIKE") ? cursor.next().text() : "%";
        cursor.take("IN");
        List<String> place = session.qualified(cursor.next().text(), cursor.name());
        String sql = """
        SELECT table_schema, table_name, replace(table_type, 'BASE ', ''), row_count, bytes
        FROM (FROM sf_tables(%s) UNION ALL BY NAME SELECT 'INFORMATION_SCHEMA' AS table_schema, 'TABLES' AS table_name, 'VIEW' AS table_type)
        WHERE table_schema LIKE %s AND table_name ILIKE %s ORDER BY 1, 2""";
        List<List<String>> rows = session.rows(sql.formatted(
                Tokens.literal(place.get(0)),
                Tokens.literal(place.size() > 1 ? place.get(1) : "%"),
                Tokens.literal(like)));
        for (List<String> row : rows) {
            List<String> table = List.of(place.get(0), row.get(0), row.get(1));
            row.add(session.account().shapes.of(table).settings().get("retention_time"));
            row.add(session.account().history.createdAt(table).toString());
        }
        return Reply.shown(
                List.of("schema_name", "name", "kind", "rows", "bytes", "retention_time", "created_on"), rows);
    }

    Reply run(String verb, Cursor cursor) {
        if (verb.equals("EXPLAIN")) {
            cursor.take("USING JSON");
            return plan(cursor.rest());
        }
        if (cursor.take("GRANTS ON ACCOUNT")) {
            return Reply.shown(
                    List.of("privilege", "granted_to", "grantee_name"),
                    List.of(List.of("APPLY MASKING POLICY", "ROLE", "GOVERNOR")));
        }
        if (cursor.take("TABLES LIKE")) {
            String table = cursor.next().text();
            cursor.take("IN SCHEMA");
            Shapes.Shape shape = session.account()
                    .shapes
                    .of(session.qualified(Stream.concat(cursor.name().stream(), Stream.of(table))
                            .toList()));
            Map<String, String> row = new TreeMap<>(shape.settings());
            row.putAll(Map.of("name", table, "kind", shape.kind()));
            return Reply.shown(List.copyOf(row.keySet()), List.of(List.copyOf(row.values())));
        }
        if (cursor.take("OBJECTS")) {
            return objects(cursor);
        }
        if (cursor.take("TERSE SCHEMAS")) {
            String like = cursor.take("LIKE") ? cursor.next().text() : "%";
            cursor.take("IN DATABASE");
            return Reply.shown(
                    List.of("name"),
                    session.rows(
                            "SELECT schema_name FROM (FROM sf_schemata(%s) UNION ALL SELECT 'INFORMATION_SCHEMA') WHERE schema_name ILIKE %s"
                                    .formatted(Tokens.literal(cursor.next().text()), Tokens.literal(like))));
        }
        if (cursor.take("STAGE")) {
            return Reply.shown(
                    List.of("property", "property_value"),
                    List.of(List.of("URL", session.account().stages.urlOf(session.qualified(cursor.name())))));
        }
        if (cursor.take("TABLE")) {
            List<String> table = session.qualified(cursor.name());
            return Reply.shown(
                    List.of("name", "type", "null?", "policy name"),
                    session.columnsOf(table).stream()
                            .map(column -> Arrays.asList(
                                    column.get(0),
                                    column.get(1),
                                    column.get(2).substring(0, 1),
                                    session.governance().isMasked(table, column.get(0)) ? "POLICY" : null))
                            .toList());
        }
        if (cursor.take("TERSE DATABASES LIKE")) {
            return Reply.shown(
                    List.of("name", "kind"),
                    session.rows("SELECT database_name, 'STANDARD' FROM duckdb_databases() WHERE database_name ILIKE "
                            + Tokens.literal(cursor.next().text())));
        }
        if (cursor.take("PRIMARY KEYS IN")) {
            boolean ofTable = cursor.next().is("TABLE");
            List<String> name = cursor.name();
            List<String> place = session.qualified(
                    ofTable
                            ? name
                            : Stream.concat(name.stream(), Stream.of("%")).toList());
            return Reply.shown(
                    List.of("table_name", "column_name", "key_sequence"),
                    session.rows(
                            "SELECT sf_name(table_name), unnest(string_split(comment, ',')), unnest(range(1, len(string_split(comment, ',')) + 1)) FROM duckdb_tables() WHERE database_name = %s AND sf_name(schema_name) = %s AND sf_name(table_name) LIKE %s"
                                    .formatted(
                                            place.stream().map(Tokens::literal).toArray())));
        }
        throw new Reply.Failure(1003, "42000", "SQL compilation error: the loopback server has no such " + verb);
    }
}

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
        if (cursor.take("STAGE")) {
            return Reply.shown(
                    List.of("property", "property_value"),
                    List.of(List.of("URL", session.account().stages.urlOf(session.qualified(cursor.name())))));
        }
        if (cursor.take("TABLE")) {
            List<String> table = session.qualified(cursor.name());
            return Reply.shown(
                    List.of("name", "type", "policy name"),
                    session.columnsOf(table).stream()
                            .map(column -> Arrays.asList(
                                    column.get(0),
                                    column.get(1),
                                    session.governance().isMasked(table, column.get(0)) ? "POLICY" : null))
                            .toList());
        }
        if (cursor.take("TERSE DATABASES LIKE")) {
            return Reply.shown(
                    List.of("name"),
                    session.rows("SELECT database_name FROM duckdb_databases() WHERE database_name ILIKE "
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

package dev.loadproof.warehouse.snowflake;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.loadproof.warehouse.Catalog;
import dev.loadproof.warehouse.Session;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Finds the columns that are under a masking policy, as far as the role can see. Only DESCRIBE shows them to a role
 * with nothing but SELECT, a table at a time; so the tables' DDL, which can be had in bulk, decides where to look.
 */
record MaskingPolicies(Session session, Namespace schema, Map<String, Set<String>> masked) {
    private static final int TABLES_PER_STATEMENT = 100;

    static Map<String, Set<String>> maskedColumns(Session session, Namespace schema, List<String> tables) {
        MaskingPolicies policies = new MaskingPolicies(session, schema, new HashMap<>());
        Catalog.inBatches(tables, TABLES_PER_STATEMENT).forEach(policies::screen);
        return policies.masked;
    }

    private record Mentions(String table, boolean policy, boolean tag) {}

    private void screen(List<String> tables) {
        String definitions = tables.stream()
                .map(table -> "SELECT " + SnowflakeSql.literal(table) + " AS NAME, UPPER(GET_DDL('TABLE', "
                        + SnowflakeSql.literal(schema.sql(table)) + ")) AS DDL")
                .collect(joining(" UNION ALL "));
        // Shared databases and secure views keep their DDL to themselves.
        List<Mentions> mentions = SnowflakeErrors.ifAllowed(() -> session.list(
                        "SELECT NAME, CONTAINS(DDL, 'POLICY'), CONTAINS(DDL, 'TAG (') FROM (" + definitions + ") AS D",
                        row -> new Mentions(row.getString(1), row.getBoolean(2), row.getBoolean(3))))
                .orElseGet(() -> tables.stream()
                        .map(table -> new Mentions(table, true, true))
                        .toList());
        mentions.stream().filter(Mentions::policy).forEach(table -> describe(table.table));
        throughTags(mentions.stream().filter(Mentions::tag).map(Mentions::table).toList());
    }

    private void describe(String table) {
        session.forEach("DESCRIBE TABLE " + schema.sql(table), row -> {
            if (!requireNonNullElse(row.getString("policy name"), "").isEmpty()) {
                add(table, row.getString("name"));
            }
        });
    }

    /** Only a role with a privilege on the policy gets an answer. The domain must be right, so a view is tried too. */
    private void throughTags(List<String> tables) {
        if (!tables.isEmpty() && !references(tables, "TABLE")) {
            for (String table : tables) {
                if (tables.size() == 1 || !references(List.of(table), "TABLE")) {
                    references(List.of(table), "VIEW");
                }
            }
        }
    }

    private boolean references(List<String> tables, String domain) {
        String sql = tables.stream()
                .map(table -> "SELECT REF_ENTITY_NAME, REF_COLUMN_NAME FROM TABLE(" + schema.informationSchema()
                        + ".POLICY_REFERENCES(REF_ENTITY_NAME => " + SnowflakeSql.literal(schema.sql(table))
                        + ", REF_ENTITY_DOMAIN => '" + domain + "')) WHERE POLICY_KIND = 'MASKING_POLICY'")
                .collect(joining(" UNION ALL "));
        Optional<List<List<String>>> found =
                SnowflakeErrors.ifAllowed(() -> session.list(sql, row -> List.of(row.getString(1), row.getString(2))));
        found.ifPresent(columns -> columns.forEach(column -> add(column.get(0), column.get(1))));
        return found.isPresent();
    }

    private void add(String table, String column) {
        masked.computeIfAbsent(table, name -> new HashSet<>()).add(column);
    }
}

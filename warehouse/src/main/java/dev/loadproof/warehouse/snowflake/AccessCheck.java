package dev.loadproof.warehouse.snowflake;

import static java.util.stream.Collectors.joining;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.Pin;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.Listing;
import dev.loadproof.warehouse.Relation;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.TimeTravel;
import dev.loadproof.warehouse.Unseen;
import dev.loadproof.warehouse.Warehouse;
import dev.loadproof.warehouse.types.Kind;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What the role can see of an account, tried on the first table of its database. */
record AccessCheck(Warehouse warehouse) {

    String roleAndWarehouse() {
        try (Session session = warehouse.read()) {
            return session.one("SELECT CURRENT_ROLE(), COALESCE(CURRENT_WAREHOUSE(), '')", row -> {
                String role = row.getString(1);
                if (row.getString(2).isEmpty()) {
                    throw LoadproofException.invalid("The role " + role
                            + " has no warehouse. Set SNOWFLAKE_WAREHOUSE, and GRANT USAGE ON WAREHOUSE ... TO ROLE "
                            + role + ".");
                }
                return role + " on " + row.getString(2);
            });
        }
    }

    private TableReference anyTable() {
        return warehouse
                .list(null)
                .any()
                .orElseThrow(
                        () -> LoadproofException.invalid(
                                "The role sees no table in its database. GRANT USAGE on the schemas, and SELECT on their tables."));
    }

    String timeTravel() {
        TableReference table = anyTable();
        Relation relation = warehouse.describe(List.of(table)).get(0);
        TimeTravel travel = warehouse.engine().timeTravel().orElseThrow();
        try (Session session = warehouse.read()) {
            Optional<Relation> past = travel.at(relation, Pin.at(travel.now(session)));
            if (past.flatMap(rows -> SnowflakeErrors.ifAllowed(() -> firstRow(session, rows)))
                    .isPresent()) {
                return "read " + table + " at a point in time";
            }
            firstRow(session, relation);
            return "read " + table + ", which has no time travel";
        }
    }

    private static List<String> firstRow(Session session, Relation rows) {
        return session.texts("SELECT 1 FROM " + rows.from() + " t LIMIT 1");
    }

    /** SHOW, DESCRIBE and GET_DDL stand in for the information schema, so they must say what it says. */
    String catalog() {
        TableReference table = anyTable();
        Namespace schema = Namespace.of(table);
        try (Session session = warehouse.read()) {
            Listing listing = session.listing(null);
            List<String> names = session.texts("SELECT TABLE_NAME FROM " + schema.rowsIn("TABLES"));
            SnowflakeSelfCheck.require(
                    names.stream()
                            .allMatch(name -> listing.find(table.sibling(name)).isPresent()),
                    "SHOW OBJECTS lists every table of " + schema.sql());
            Relation described = session.describe(table);
            List<String> one = List.of(table.table());
            SnowflakeSelfCheck.require(
                    SchemaColumns.of(session, schema, one).getOrDefault(table.table(), List.of()).stream()
                            .allMatch(column -> column.type().kind() == Kind.NESTED
                                    || described.columns().contains(column)),
                    "DESCRIBE gives the columns of " + table);
            SnowflakeSelfCheck.require(
                    SchemaColumns.primaryKeys(session, schema, one)
                            .getOrDefault(table.table(), List.of())
                            .equals(described.primaryKey()),
                    "GET_DDL gives the primary key of " + table);
            return "agrees with the information schema on " + schema.sql() + " and " + table;
        }
    }

    /** A sweep cannot miss a table that the role sees on neither side, so the kinds of which it sees none are named. */
    String kindsOfTables() {
        String sql =
                "SELECT DISTINCT IFF(IS_DYNAMIC = 'YES', 'DYNAMIC TABLE', IFF(IS_ICEBERG = 'YES', 'ICEBERG TABLE', TABLE_TYPE))"
                        + " FROM INFORMATION_SCHEMA.TABLES WHERE TABLE_SCHEMA <> 'INFORMATION_SCHEMA'";
        try (Session session = warehouse.read()) {
            List<String> seen =
                    SnowflakeErrors.ifAllowed(() -> session.texts(sql)).orElse(List.of());
            String others = Stream.of("VIEW", "MATERIALIZED VIEW", "DYNAMIC TABLE", "ICEBERG TABLE", "EXTERNAL TABLE")
                    .filter(kind -> !seen.contains(kind))
                    .map(kind -> kind + "S")
                    .collect(joining(", "));
            return others.isEmpty()
                    ? "sees every kind"
                    : "found no " + others + "; each kind needs a GRANT SELECT of its own, or sweeps pass without it";
        }
    }

    String policies() {
        TableReference table = anyTable();
        Namespace schema = Namespace.of(table);
        try (Session session = warehouse.read()) {
            String hasTag = "SELECT REGEXP_LIKE(GET_DDL('SCHEMA', " + SnowflakeSql.literal(schema.sql())
                    + "), '.*ALTER SCHEMA [^;]* SET TAG .*', 'is')";
            boolean isTagged = SnowflakeErrors.ifAllowed(() -> session.<Boolean>one(hasTag, row -> row.getBoolean(1)))
                    .orElse(false);
            SnowflakeSelfCheck.require(
                    !isTagged
                            || !SnowflakeErrors.ifAllowed(() -> session.texts(Policies.tagsOn(schema)))
                                    .map(List::isEmpty)
                                    .orElse(false),
                    "TAG_REFERENCES shows this role the tags of " + schema.sql());
            List<Unseen> unseen = session.describe(table).unseen();
            return (Policies.seesEveryMask(session)
                            ? "sees the masks that tags bring"
                            : "cannot see the masks that tags bring, so tagged tables will be UNPROVEN")
                    + (unseen.isEmpty() ? "" : "; " + unseen.get(0).clause());
        }
    }
}

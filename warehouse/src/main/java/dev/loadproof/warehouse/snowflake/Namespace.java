package dev.loadproof.warehouse.snowflake;

import static java.util.Objects.requireNonNull;

import dev.loadproof.model.reference.TableReference;
import org.jspecify.annotations.Nullable;

/** A schema, as the catalog spells it. The database is null when it is the session's own. */
record Namespace(@Nullable String database, String schema) {

    static Namespace of(TableReference table) {
        return new Namespace(table.database(), requireNonNull(table.schema()));
    }

    static String informationSchema(@Nullable String database) {
        return (database == null ? "" : SnowflakeSql.name(database) + ".") + "INFORMATION_SCHEMA";
    }

    String informationSchema() {
        return informationSchema(database);
    }

    /** What stands after FROM for this schema's rows in a view of the information schema. */
    String rowsIn(String view) {
        return informationSchema() + "." + view + " WHERE TABLE_SCHEMA = " + SnowflakeSql.literal(schema);
    }

    String sql() {
        return database == null ? SnowflakeSql.name(schema) : SnowflakeSql.name(database, schema);
    }

    String sql(String table) {
        return sql() + "." + SnowflakeSql.name(table);
    }
}

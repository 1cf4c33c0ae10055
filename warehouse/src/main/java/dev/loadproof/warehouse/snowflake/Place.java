package dev.loadproof.warehouse.snowflake;

/** A table or a view, as the catalog spells it. */
record Place(Namespace schema, String name) {
    String sql() {
        return schema.sql(name);
    }
}

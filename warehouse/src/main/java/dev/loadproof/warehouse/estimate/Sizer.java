package dev.loadproof.warehouse.estimate;

import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.types.Column;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** One engine's way to size a query without running it. */
public sealed interface Sizer permits DuckDbSizer, PostgresSizer, SnowflakeSizer {
    /** Empty for an engine whose plans are not understood. */
    static Optional<Sizer> of(Session session) {
        try {
            return switch (session.connection().getMetaData().getDatabaseProductName()) {
                case "DuckDB" -> Optional.of(new DuckDbSizer(session));
                case "PostgreSQL" -> Optional.of(new PostgresSizer(session));
                case "Snowflake" -> Optional.of(new SnowflakeSizer(session));
                default -> Optional.empty();
            };
        } catch (SQLException e) {
            throw session.dialect().explain(e);
        }
    }

    /**
     * Fails as the query would for a wrong name or wrong SQL.
     *
     * @param from what stands after FROM
     */
    Size measure(String from, List<Column> columns);
}

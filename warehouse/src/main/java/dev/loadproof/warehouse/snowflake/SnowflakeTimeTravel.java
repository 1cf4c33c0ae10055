package dev.loadproof.warehouse.snowflake;

import static java.util.Objects.requireNonNull;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.Pin;
import dev.loadproof.warehouse.Relation;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.TimeTravel;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;

record SnowflakeTimeTravel(SnowflakeCatalog catalog) implements TimeTravel {
    private static final DateTimeFormatter MILLISECONDS = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd HH:mm:ss.SSSxxx", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    @Override
    public Instant now(Session session) {
        return session.one(
                "SELECT TO_CHAR(CONVERT_TIMEZONE('UTC', CURRENT_TIMESTAMP()), 'YYYY-MM-DD HH24:MI:SS.FF9')",
                row -> Instant.parse(row.getString(1).replace(' ', 'T') + "Z"));
    }

    @Override
    public Optional<Relation> at(Relation relation, Pin pin) {
        String point = pin.queryId() != null
                ? "STATEMENT => " + SnowflakeSql.literal(pin.queryId())
                : "TIMESTAMP => '" + MILLISECONDS.format(requireNonNull(pin.time())) + "'::TIMESTAMP_TZ";
        return catalog.keepsNoPast(relation)
                ? Optional.empty()
                : Optional.of(
                        relation.readFrom(relation.from() + (pin.before() ? " BEFORE (" : " AT (") + point + ")"));
    }
    /** Shares, hybrid tables, some views and the ids of DDL are refused too, with codes that are not documented. */
    @Override
    public boolean isOutOfReach(LoadproofException failure) {
        return SnowflakeErrors.isRefusal(failure);
    }
}

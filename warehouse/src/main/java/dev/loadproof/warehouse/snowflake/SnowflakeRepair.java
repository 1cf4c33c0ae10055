package dev.loadproof.warehouse.snowflake;

import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.Relation;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.repair.Constraints;
import dev.loadproof.warehouse.repair.Escapes;
import dev.loadproof.warehouse.repair.RepairSql;
import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Domain;
import dev.loadproof.warehouse.types.Operand;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

final class SnowflakeRepair implements RepairSql {

    @Override
    public String engineName() {
        return "Snowflake";
    }

    @Override
    public ForeignKeyChecks foreignKeyChecks() {
        return ForeignKeyChecks.NEVER;
    }

    /** Snowflake enforces no key, so the table can hold whatever the source does. */
    @Override
    public Optional<Constraints> constraintsOf(Session session, TableReference table) {
        return Optional.of(new Constraints(
                        List.of(), Set.of(), Set.of(), List.of(), List.of(), List.of(), List.of(), false, false))
                .filter(none -> session.describe(table).origin() == Relation.Origin.TABLE);
    }

    /** A failed statement would otherwise leave the transaction open, for the COMMIT to keep the rest. */
    @Override
    public List<String> settings(Session session) {
        return Stream.of(
                        "TRANSACTION_ABORT_ON_ERROR = TRUE",
                        "QUOTED_IDENTIFIERS_IGNORE_CASE = FALSE",
                        "TIMEZONE = 'UTC'",
                        "DATE_INPUT_FORMAT = 'AUTO'",
                        "TIME_INPUT_FORMAT = 'AUTO'",
                        "TIMESTAMP_INPUT_FORMAT = 'AUTO'",
                        "STRICT_JSON_OUTPUT = FALSE")
                .map(setting -> "ALTER SESSION SET " + setting)
                .toList();
    }

    /** Snowflake's clients take &name and <% name %> for variables, even within a string. */
    @Override
    public String literal(String text) {
        String escaped = Escapes.of(text, code -> "\\x%02x".formatted(code));
        return "'" + escaped.replace("'", "''").replace("&", "\\x26").replace("<%", "\\x3c%") + "'";
    }

    @Override
    public String fromText(String text, Operand column) {
        ColumnType type = column.type();
        if (SnowflakeTypes.isSpatial(type)) {
            return "TO_" + type + "(" + text + ")";
        }
        return column.domain() == Domain.BINARY
                ? "TO_BINARY(" + text + ", 'HEX')"
                : "CAST(" + (column.domain() == Domain.STRUCTURE ? "PARSE_JSON(" + text + ")" : text) + " AS " + type
                        + ")";
    }

    @Override
    public Optional<String> ownText(String value, ColumnType type) {
        return Optional.empty();
    }

    /** The client's session may have no schema of its own. */
    @Override
    public String temporary(TableReference beside, String name) {
        return Namespace.of(beside).sql(name.toUpperCase(Locale.ROOT));
    }

    @Override
    public boolean ddlCommits() {
        return true;
    }
}

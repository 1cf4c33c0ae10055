package dev.loadproof.warehouse.snowflake;

import static java.util.Objects.requireNonNullElse;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.load.Statements;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Puts a new table in an old one's place. Only grants follow by themselves, so the rest is carried over, or refused. */
record Replacement(Statements sql, TableReference table, Definition definition) {

    static Replacement of(Statements sql, TableReference table) {
        Definition definition = Definition.of(sql.session(), table)
                .orElseThrow(
                        () -> refusal(table, "Snowflake does not show whether it has policies, which would be lost"));
        if (!definition.policies().isEmpty()) {
            throw refusal(
                    table,
                    "its " + String.join(" and ", definition.policies())
                            + " policy would be lost, while its readers keep their grants");
        }
        if (!Set.of("TABLE", "TRANSIENT TABLE").contains(definition.kind())) {
            throw refusal(table, "a plain table would take the place of this " + Names.fold(definition.kind()));
        }
        return new Replacement(sql, table, definition);
    }

    private static LoadproofException refusal(TableReference table, String cause) {
        return LoadproofException.invalid(table + " cannot be recreated: " + cause
                + ". Use --full-refresh without --recreate, which keeps the table.");
    }

    /** Readies the new table, and returns the statement that puts it in place. */
    String by(TableReference fresh) {
        if (definition.tagCount() > 0 && !sql.isDryRun()) {
            requireTagsOn(fresh);
        }
        settingsOfTheTable().forEach(setting -> sql.run("ALTER TABLE " + sql.nameOf(fresh) + " " + setting));
        return "CREATE OR REPLACE " + definition.kind() + " " + sql.nameOf(table) + " CLONE " + sql.nameOf(fresh)
                + " COPY GRANTS";
    }

    /** A tag can bring a masking policy. */
    private void requireTagsOn(TableReference fresh) {
        Set<String> lost = new TreeSet<>(SnowflakeTags.ownedBy(sql, table));
        if (lost.size() < definition.tagCount()) {
            throw refusal(table, "it has tags that this role cannot see, which would be lost");
        }
        lost.removeAll(SnowflakeTags.ownedBy(sql, fresh));
        if (!lost.isEmpty()) {
            throw refusal(
                    table, "it would lose tags that --structure does not declare (" + String.join(", ", lost) + ")");
        }
    }

    private List<String> settingsOfTheTable() {
        List<String> settings = new ArrayList<>();
        String show = "SHOW TABLES " + SnowflakeSql.like(table.table()) + " IN SCHEMA "
                + Namespace.of(table).sql();
        sql.session().forEach(show, row -> {
            if (row.getString("name").equals(table.table())) {
                settings.add("SET DATA_RETENTION_TIME_IN_DAYS = " + row.getInt("retention_time"));
                if ("ON".equals(row.getString("change_tracking"))) {
                    settings.add("SET CHANGE_TRACKING = TRUE");
                }
                String clustering = requireNonNullElse(row.getString("cluster_by"), "");
                if (!clustering.isEmpty()) {
                    settings.add("CLUSTER BY " + clustering.replaceFirst("^LINEAR", ""));
                }
            }
        });
        return settings;
    }
}

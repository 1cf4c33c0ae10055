package dev.loadproof.warehouse.snowflake;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.Catalog;
import dev.loadproof.warehouse.ChangeSignal;
import dev.loadproof.warehouse.Listing;
import dev.loadproof.warehouse.Session;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The token of a table's last commit, and from SHOW what that may miss: a table that was made anew. Neither wakes a warehouse. */
final class SnowflakeChanges implements ChangeSignal {
    private static final int TABLES_PER_STATEMENT = 1000;

    /** One refused table fails the statement for all, and singling it out again at every poll would take twenty more. */
    private static final Duration ASK_AGAIN_AFTER = Duration.ofHours(1);

    /** A table as SHOW has it. */
    private record Shown(TableReference table, String createdAndRows) {}

    private final Map<Shown, Instant> refusedAt = new ConcurrentHashMap<>();

    @Override
    public Listing list(Session session, TableReference reference) {
        return TableList.of(session, reference.database()).readSchemaOf(reference);
    }

    @Override
    public Map<TableReference, String> tokensOf(Session session, List<TableReference> tables) {
        Instant longAgo = Instant.now().minus(ASK_AGAIN_AFTER);
        refusedAt.values().removeIf(longAgo::isAfter);
        List<Shown> asked = shown(session, tables).stream()
                .filter(table -> !refusedAt.containsKey(table))
                .toList();
        Map<TableReference, String> tokens = new HashMap<>();
        Catalog.inBatches(asked, TABLES_PER_STATEMENT).forEach(batch -> ask(session, batch, tokens));
        return tokens;
    }

    private static List<Shown> shown(Session session, List<TableReference> tables) {
        List<Shown> shown = new ArrayList<>();
        tables.stream().collect(groupingBy(Namespace::of)).forEach((schema, wanted) -> {
            Map<String, String> byName = SnowflakeErrors.ifAllowed(() -> TableList.inPages(
                            session, schema, row -> row.getString("created_on") + " " + row.getLong("rows")))
                    .orElse(Map.of());
            wanted.forEach(table -> Optional.ofNullable(byName.get(table.table()))
                    .ifPresent(createdAndRows -> shown.add(new Shown(table, createdAndRows))));
        });
        return shown;
    }

    /** As columns of one row, since a query with a FROM or a UNION may need a warehouse. */
    private void ask(Session session, List<Shown> tables, Map<TableReference, String> tokens) {
        String sql = tables.stream()
                .map(one -> SnowflakeSql.lastChangeOf(session.dialect().nameOf(one.table)))
                .collect(joining(", ", "SELECT ", ""));
        Optional<List<String>> commits = SnowflakeErrors.ifAllowed(() -> session.one(sql, Questions::cells));
        if (commits.isPresent()) {
            for (int i = 0; i < tables.size(); i++) {
                tokens.put(
                        tables.get(i).table,
                        tables.get(i).createdAndRows + " " + commits.get().get(i));
            }
        } else if (tables.size() == 1) {
            refusedAt.put(tables.get(0), Instant.now());
        } else {
            Catalog.inBatches(tables, (tables.size() + 1) / 2).forEach(half -> ask(session, half, tokens));
        }
    }

    @Override
    public String gaps() {
        return "Snowflake refuses SYSTEM$LAST_CHANGE_COMMIT_TIME there";
    }
}

package dev.loadproof.warehouse.postgres;

import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.ChangeSignal;
import dev.loadproof.warehouse.Session;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The statistics' counters of changed rows, and from the catalog what they miss: TRUNCATE, and changes of columns. */
final class PostgresChanges implements ChangeSignal {
    /** A table stands for its partitions and children too, and a view for what it reads. A reset loses counts, so it is a change. */
    private static final String TOKENS = """
        WITH RECURSIVE edge AS (
          SELECT inhparent AS whole, inhrelid AS part FROM pg_inherits
          UNION ALL
          SELECT ev_class, refobjid FROM pg_rewrite r JOIN pg_class v ON v.oid = ev_class AND relkind = 'v'
          JOIN pg_depend ON classid = 'pg_rewrite'::regclass AND objid = r.oid AND refclassid = 'pg_class'::regclass),
        reached AS (
          SELECT position, c.oid AS part FROM unnest(?::text[], ?::text[]) WITH ORDINALITY AS wanted (schema, name, position)
          JOIN pg_namespace n ON nspname = schema::name JOIN pg_class c ON relnamespace = n.oid AND relname = wanted.name::name
          UNION
          SELECT position, edge.part FROM reached JOIN edge ON whole = reached.part)
        SELECT position, md5(concat(
            (SELECT concat(pg_stat_get_db_stat_reset_time(oid), pg_stat_get_bgwriter_stat_reset_time()) FROM pg_database WHERE datname = current_database()),
            string_agg(concat_ws(' ', part, relfilenode,
              pg_stat_get_tuples_inserted(part), pg_stat_get_tuples_updated(part), pg_stat_get_tuples_deleted(part),
              ARRAY(SELECT (attname, atttypid, atttypmod)::text FROM pg_attribute WHERE attrelid = part AND attnum > 0 ORDER BY attnum),
              CASE WHEN relkind = 'v' THEN (SELECT max(md5(ev_action::text)) FROM pg_rewrite WHERE ev_class = part) END), ',' ORDER BY part)))
        FROM reached JOIN pg_class ON oid = part
        WHERE current_setting('track_counts')::boolean AND NOT pg_is_in_recovery()
        GROUP BY position HAVING NOT bool_or(relkind = 'f')""";

    @Override
    public Map<TableReference, String> tokensOf(Session session, List<TableReference> tables) {
        Map<TableReference, String> tokens = new HashMap<>();
        session.forEach(
                TOKENS,
                row -> tokens.put(tables.get(row.getInt(1) - 1), row.getString(2)),
                tables.stream().map(TableReference::schema).toArray(String[]::new),
                tables.stream().map(TableReference::table).toArray(String[]::new));
        return tokens;
    }

    @Override
    public String gaps() {
        return "PostgreSQL counts no changes on a standby, with track_counts off, or in a foreign table";
    }

    /** A session that stays open may report its counts ten seconds after its commit. */
    @Override
    public Optional<String> lastCommit(Session session) {
        return session.texts("SELECT md5(pg_current_snapshot()::text)").stream().findFirst();
    }
}

package dev.loadproof.warehouse.postgres;

import static java.util.Objects.requireNonNull;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.outcome.Disclosure;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.load.Incoming;
import dev.loadproof.warehouse.load.Refusal;
import dev.loadproof.warehouse.load.Source;
import dev.loadproof.warehouse.load.Statements;
import dev.loadproof.warehouse.load.TableRules;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Only the server knows what its constraints, domains, partitions and triggers take, so rows are tried and taken back. */
record PostgresRules(Statements sql, TableReference table) implements TableRules {
    /** Bad data, a broken constraint, a view's check option, and a trigger's RAISE. */
    private static final Pattern ABOUT_A_ROW = Pattern.compile("(22|23|44|P0).*");

    private static final Pattern CONSTRAINT =
            Pattern.compile("violates ((?:check|unique|exclusion|foreign key) constraint \"[^\"]*\")");
    private static final Pattern NULL_COLUMN = Pattern.compile("null value in column (\"[^\"]*\")");
    private static final String FOREIGN_KEY = "foreign key";

    /** The table, its partitions, and the tables that it is a view of. */
    static final String OWN = """
WITH RECURSIVE own (oid) AS (SELECT to_regclass(?)::oid UNION SELECT part FROM own JOIN (
  SELECT inhparent AS whole, inhrelid AS part FROM pg_inherits JOIN pg_class c ON c.oid = inhrelid AND relispartition
  UNION ALL SELECT ev_class, refobjid FROM pg_rewrite r JOIN pg_depend d ON d.objid = r.oid
  AND classid = 'pg_rewrite'::regclass AND refclassid = 'pg_class'::regclass WHERE rulename = '_RETURN') parts ON whole = own.oid)
""";

    /** TRUNCATE counts no rows, but gives the table a new file. Where nothing is counted, a write lock has to tell. */
    private static final String WRITES = OWN + """
SELECT c.oid::regclass::text,
  concat_ws(' ', relfilenode, pg_stat_get_xact_tuples_inserted(c.oid), pg_stat_get_xact_tuples_updated(c.oid),
    pg_stat_get_xact_tuples_deleted(c.oid), (relkind = 'f' OR NOT current_setting('track_counts')::boolean) AND locked), locked
FROM (SELECT *, oid IN (SELECT relation FROM pg_locks WHERE pid = pg_backend_pid() AND relation IS NOT NULL
    AND mode IN ('RowExclusiveLock', 'AccessExclusiveLock')) AS locked FROM pg_class) c
JOIN pg_namespace n ON n.oid = relnamespace
WHERE relkind IN ('r', 'f') AND nspname !~ '^(pg_|_loadproof$)' AND c.oid NOT IN (SELECT oid FROM own)""";

    @Override
    public Set<String> defaulted() {
        return Set.copyOf(sql.session().texts("""
SELECT attname FROM pg_attribute JOIN pg_type t ON t.oid = atttypid WHERE attrelid = to_regclass(?)
AND (atthasdef OR attidentity <> '' OR typdefault IS NOT NULL)""", sql.nameOf(table)));
    }

    @Override
    public Map<String, String> generated() {
        Map<String, String> expressions = new HashMap<>();
        sql.session().forEach("""
SELECT attname, pg_get_expr(adbin, adrelid) FROM pg_attribute JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum
WHERE attrelid = to_regclass(?) AND attgenerated <> ''""", row -> expressions.put(row.getString(1), row.getString(2)), sql.nameOf(table));
        return expressions;
    }

    @Override
    public boolean refusedARow(LoadproofException failure) {
        return failure.getCause() instanceof SQLException cause
                && (ABOUT_A_ROW.matcher(String.valueOf(cause.getSQLState())).matches()
                        || failure.detailMatches(text -> text.contains("new row violates row-level security")));
    }

    @Override
    public List<Refusal> refusedAmong(Incoming rows, int most) {
        Session session = sql.session();
        String stage = sql.nameOf(rows.stage());
        session.update(
                "SAVEPOINT trials; SET CONSTRAINTS ALL IMMEDIATE; CREATE INDEX ON %1$s (%2$s, %3$s); ANALYZE %1$s"
                        .formatted(stage, Source.FILE, Source.ROW));
        List<Refusal> refused = new ArrayList<>();
        session.list(
                        "SELECT %s, min(%2$s), max(%2$s) FROM %3$s GROUP BY 1 ORDER BY 1"
                                .formatted(Source.FILE, Source.ROW, stage),
                        row -> new Span(row.getInt(1), row.getLong(2), row.getLong(3)))
                .forEach(span -> narrow(rows, span, most, refused));
        // A row may refer to one further down, which is in by now.
        for (boolean anyTaken = true; anyTaken; ) {
            anyTaken = refused.removeIf(row -> row.words().contains(FOREIGN_KEY)
                    && tried(rows, new Span(row.file(), row.row(), row.row())).isEmpty());
        }
        session.update("ROLLBACK TO trials; RELEASE trials");
        return refused;
    }

    private record Span(int file, long first, long last) {}

    /** Rows that are taken stay in, so that of two with one unique value the later is refused. */
    private void narrow(Incoming rows, Span span, int most, List<Refusal> refused) {
        if (refused.size() > Refusal.MOST
                || (refused.size() >= most
                        && !refused.get(refused.size() - 1).words().contains(FOREIGN_KEY))) {
            return;
        }
        tried(rows, span).ifPresent(failure -> {
            if (span.first == span.last) {
                refused.add(new Refusal(span.file, span.first, wordsOf(failure)));
            } else {
                long middle = (span.first + span.last) / 2;
                narrow(rows, new Span(span.file, span.first, middle), most, refused);
                narrow(rows, new Span(span.file, middle + 1, span.last), most, refused);
            }
        });
    }

    private Optional<LoadproofException> tried(Incoming rows, Span span) {
        sql.session().update("SAVEPOINT trial");
        try {
            rows.writing()
                    .accept("SELECT " + sql.namesOf(rows.columns()) + " FROM (" + rows.query() + ") r WHERE "
                            + Source.FILE + " = " + span.file + " AND " + Source.ROW + " BETWEEN " + span.first
                            + " AND " + span.last);
            sql.session().update("RELEASE trial");
            return Optional.empty();
        } catch (LoadproofException e) {
            if (!refusedARow(e)) {
                throw e;
            }
            sql.session().update("ROLLBACK TO trial; RELEASE trial");
            return Optional.of(e);
        }
    }

    /** Only names are taken from the server's text, which may quote values. */
    private static String wordsOf(LoadproofException failure) {
        String state = ((SQLException) requireNonNull(failure.getCause())).getSQLState();
        String text = Disclosure.EVERYTHING.detailOf(failure);
        Matcher constraint = CONSTRAINT.matcher(text);
        Matcher column = NULL_COLUMN.matcher(text);
        if (state.startsWith("23") && constraint.find()) {
            return "breaks the " + constraint.group(1);
        } else if (state.equals("23502") && column.find()) {
            return "leaves the NOT NULL column " + column.group(1) + " empty";
        }
        return text.contains("partition")
                ? "belongs in no partition of the table"
                : "is refused by "
                        + (state.startsWith("P0") ? "a trigger" : state.equals("42501") ? "a row policy" : "the table")
                        + " (error " + state + ")";
    }

    @Override
    public Supplier<List<String>> watchOtherTables() {
        Map<String, String> before = new HashMap<>();
        sql.session().forEach(WRITES, row -> before.put(row.getString(1), row.getString(2)), sql.nameOf(table));
        return () -> {
            // Deferred constraints and triggers would otherwise act at the commit, unseen.
            sql.session().update("SET CONSTRAINTS ALL IMMEDIATE");
            List<String> changed = new ArrayList<>();
            sql.session()
                    .forEach(
                            WRITES + " AND locked ORDER BY 1",
                            row -> {
                                if (!row.getString(2).equals(before.get(row.getString(1)))) {
                                    changed.add(row.getString(1));
                                }
                            },
                            sql.nameOf(table));
            return changed;
        };
    }
}

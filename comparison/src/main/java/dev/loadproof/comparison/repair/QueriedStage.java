package dev.loadproof.comparison.repair;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.loadproof.comparison.PreparedComparison;
import dev.loadproof.comparison.Side;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.Role;
import dev.loadproof.model.option.Accept;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.QueryContext;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.types.Kind;
import dev.loadproof.warehouse.types.Operand;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Edits as a query on the source, which lies in the same warehouse. The script then holds no values. */
record QueriedStage(String query) implements Stage {

    /** Empty unless the warehouse's SQL finds just the edits that we did: it cannot apply every rule, nor see through JSON's layout. */
    static Optional<Stage> of(Edits edits, QueryContext context) {
        PreparedComparison comparison = edits.target.comparison;
        if (!comparison.isInOneWarehouse()
                || !(comparison.spec().source() instanceof TableReference)
                || edits.target.columns.stream()
                        .anyMatch(column -> column.target().needsZone())) {
            return Optional.empty();
        }
        QueriedStage stage = new QueriedStage(queryFor(edits));
        // Counting the values makes the warehouse convert them.
        String tally = "SELECT lp_action, count(*), sum(length(replace(lp_changes, '" + Edit.SAME + "', '')))"
                + edits.target.columns.stream()
                        .map(column -> ", count(" + column.staged() + ")")
                        .collect(joining())
                + " FROM (" + stage.query + ") e GROUP BY 1";
        Map<Edit.Action, List<Long>> found = new EnumMap<>(Edit.Action.class);
        try (Session session = edits.target.warehouse().read(context)) {
            session.forEach(
                    tally,
                    row -> found.put(
                            Edit.Action.valueOf(row.getString(1).toUpperCase(Locale.ROOT)),
                            List.of(row.getLong(2), row.getLong(3))));
        } catch (LoadproofException e) {
            context.check();
            if (e.isOutage()) {
                throw e;
            }
            return Optional.empty();
        }
        Function<Edit.Action, List<Long>> of = action -> found.getOrDefault(action, List.of(0L, 0L));
        return Optional.<Stage>of(stage)
                .filter(any -> Stream.of(Edit.Action.values())
                                .allMatch(action -> of.apply(action).get(0) == edits.count(action))
                        && of.apply(Edit.Action.UPDATE).get(1) == edits.changedCells());
    }

    /** Rows pair by their key where each side has it once. Otherwise identical ones pair copy by copy, and the rest has no partner. */
    private static String queryFor(Edits edits) {
        TargetTable target = edits.target;
        String changes = target.values()
                .hashes()
                .orElseThrow()
                .joined(target.columns.stream()
                        .map(column -> "CASE WHEN s.lp_key IS NULL OR t.lp_key IS NULL OR " + differs(edits, column)
                                + " THEN '1' ELSE '0' END")
                        .toList());
        String values = target.columns.stream()
                .map(column -> ", "
                        + (edits.key().contains(column)
                                        ? "CASE WHEN t.lp_key IS NULL THEN s.%1$s ELSE t.%1$s END AS %1$s"
                                        : "s.%s")
                                .formatted(column.staged()))
                .collect(joining());
        String paired =
                "(SELECT r.*, CASE WHEN lp_once THEN '' ELSE lp_row END AS lp_pair, row_number() OVER (PARTITION BY lp_row ORDER BY %s) AS lp_nth"
                        + " FROM %s r JOIN lp_keys k ON k.lp_key = r.lp_key)";
        return """
                WITH lp_source AS (%s),
                lp_target AS (%s),
                lp_keys AS (SELECT lp_key, sum(in_source) = 1 AND sum(in_target) = 1 AS lp_once FROM (
                    SELECT lp_key, sum(1 - side) AS in_source, sum(side) AS in_target FROM (
                      SELECT lp_key, lp_row, 0 AS side FROM lp_source UNION ALL SELECT lp_key, lp_row, 1 FROM lp_target) u GROUP BY lp_key, lp_row) c
                  GROUP BY lp_key HAVING max(abs(in_source - in_target)) > 0)
                SELECT * FROM (
                  SELECT CASE WHEN t.lp_key IS NULL THEN 'insert' WHEN s.lp_key IS NULL THEN 'delete' ELSE 'update' END AS lp_action,
                    t.lp_seen, 0 AS lp_had, t.lp_nth - t.lp_first + 1 AS lp_copy, %s AS lp_changes%s
                  FROM %s s
                  FULL JOIN (SELECT p.*, min(lp_nth) OVER (PARTITION BY lp_seen) AS lp_first FROM %s p) t
                  ON s.lp_key = t.lp_key AND s.lp_pair = t.lp_pair AND s.lp_nth = t.lp_nth) d
                WHERE lp_changes LIKE '%%1%%'""".formatted(
                        rowsOf(edits, target.comparison.source()),
                        rowsOf(edits, target.comparison.target()),
                        changes,
                        values,
                        paired.formatted("lp_row", "lp_source"),
                        paired.formatted("lp_seen", "lp_target"));
    }

    private static String rowsOf(Edits edits, Side side) {
        TargetTable target = edits.target;
        boolean isTarget = side.role() == Role.TARGET;
        StringJoiner select = new StringJoiner(
                ",\n    ",
                "SELECT ",
                "\n    FROM " + target.sql.inScript(side.relation().from()) + " t WHERE "
                        + TargetTable.conditionOf(side));
        for (RepairedColumn column : target.columns) {
            select.add((isTarget ? target.stored(column) : converted(target, column)) + " AS " + column.staged());
            select.add(side.toTextSql(column.compared()) + " AS " + text(column));
            if (!rulesOn(edits, column).isEmpty()) {
                select.add(side.operand(column.compared()).sql() + " AS " + value(column));
            }
        }
        if (isTarget) {
            select.add(target.rowDigest() + " AS lp_seen");
        }
        Function<List<RepairedColumn>, String> digest = columns ->
                target.digestOf(columns.stream().map(QueriedStage::text).toList());
        return "SELECT r.*, " + digest.apply(edits.key().isEmpty() ? target.columns : edits.key()) + " AS lp_key, "
                + digest.apply(target.columns) + " AS lp_row FROM (\n  " + select + ") r";
    }

    private static String text(RepairedColumn column) {
        return column.staged() + "_text";
    }

    private static String value(RepairedColumn column) {
        return column.staged() + "_value";
    }

    /** Through the same text as a literal would take, which has been tried. */
    private static String converted(TargetTable target, RepairedColumn column) {
        Side source = target.comparison.source();
        Operand from = source.operand(column.written());
        return from.type().equals(column.stored().type())
                ? from.sql()
                : column.valueOf(requireNonNullElse(column.ownText(), source.toTextSql(column.written())), target.sql);
    }

    private static List<Accept> rulesOn(Edits edits, RepairedColumn column) {
        PreparedComparison comparison = edits.target.comparison;
        return comparison.option(TableOption.ACCEPT).stream()
                .filter(rule -> edits.acceptsChanges()
                        && comparison.pairing().selectedBy(rule.columns()).contains(column.position()))
                .toList();
    }

    private static String differs(Edits edits, RepairedColumn column) {
        return "(" + edits.target.values().different("s." + text(column), "t." + text(column))
                + rulesOn(edits, column).stream()
                        .map(rule -> " AND NOT coalesce(" + excuse(edits.target, rule, column) + ", FALSE)")
                        .collect(joining())
                + ")";
    }

    private static String excuse(TargetTable target, Accept rule, RepairedColumn column) {
        String source = "s." + value(column);
        String stale = "t." + value(column);
        Kind kind = column.compared().source().type().kind();
        boolean isNumber = kind.isExactNumber() || kind == Kind.FLOAT;
        if (rule instanceof Accept.Values values) {
            return is(target, "s.", column, values.source()) + " AND " + is(target, "t.", column, values.target());
        }
        if (rule instanceof Accept.WithinRelative relative) {
            return isNumber
                    ? "abs(%1$s - %2$s) <= %3$s * abs(%1$s)"
                            .formatted(source, stale, relative.share().toPlainString())
                    : "FALSE";
        }
        String distance = ((Accept.Within) rule).distance().toPlainString();
        return isNumber
                ? "abs(" + source + " - " + stale + ") <= " + distance
                : kind.hasDate()
                        ? "%1$s BETWEEN %2$s - %3$s AND %2$s + %3$s"
                                .formatted(source, stale, "INTERVAL '" + distance + " seconds'")
                        : "FALSE";
    }

    private static String is(TargetTable target, String alias, RepairedColumn column, @Nullable String written) {
        if (written == null) {
            return alias + text(column) + " IS NULL";
        }
        boolean isText = column.compared().source().type().kind().isText()
                || column.compared().target().type().kind().isText();
        return alias + (isText ? text(column) : value(column)) + " = " + target.sql.literal(written);
    }

    @Override
    public void fill(TableRepair table, Script script) {
        script.statement("INSERT INTO " + table.staged + "\n" + query);
        table.target.sql.analyze(table.staged).ifPresent(script::statement);
    }

    @Override
    public String pending(TableRepair table) {
        return query;
    }
}

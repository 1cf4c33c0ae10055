package dev.loadproof.comparison.repair;

import static java.util.stream.Collectors.joining;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.model.option.SqlText;
import dev.loadproof.warehouse.QueryContext;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.types.Column;
import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Domain;
import dev.loadproof.warehouse.types.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Refuses values that the target cannot hold. The target itself reads each one as the script would, and spells it back. */
record ValueCheck(Edits edits, TargetTable target, Session scratch, QueryContext context) {
    private static final String WRITES = "NOT " + Edit.Action.DELETE.condition();

    void run() {
        requireDefaults();
        for (RepairedColumn column : target.columns) {
            if (edits.count(Edit.Action.INSERT) > 0 || edits.updates(column)) {
                check(column);
            }
        }
        List<RepairedColumn> writable = target.writable();
        if (writable.size() < target.columns.size()
                && edits.any(Edit.Action.UPDATE.condition() + " AND NOT " + Edit.changesAny(writable))) {
            throw target.refusal("rows differ only in a generated column. Correct its expression, or exclude it");
        }
        for (String check : target.constraints.checks()) {
            requireOfWholeRows(
                    check,
                    "CASE WHEN NOT (" + check + ") THEN 'no' ELSE 'yes' END",
                    "'yes'",
                    Domain.TEXT,
                    "a row of the source breaks its constraint CHECK " + check
                            + ". Drop the constraint, or leave such rows out with where");
        }
        target.generated.forEach(
                (name, expression) -> target.column(name)
                        .ifPresent(
                                column -> requireOfWholeRows(
                                        expression,
                                        target.values()
                                                .toTextSql(column.target()
                                                        .withSql("CAST(" + expression + " AS "
                                                                + column.stored()
                                                                        .type() + ")")),
                                        edits.after(column),
                                        column.written().domain(),
                                        "it generates the column " + name
                                                + ", and would compute other values than the source has. Correct its expression, or exclude it")));
    }

    private void requireDefaults() {
        for (Column column : edits.count(Edit.Action.INSERT) > 0 ? target.leftOut() : List.<Column>of()) {
            if (!column.nullable() && !target.defaulted.contains(column.name())) {
                throw target.refusal("rows are missing, and the column " + column.name()
                        + " is not compared, takes no NULL and has no default. Compare it, or give it a default");
            }
        }
    }

    private void check(RepairedColumn column) {
        String written = WRITES + " AND " + Edit.changesAny(List.of(column));
        if (target.generated.containsKey(column.name())) {
            return;
        }
        if (!column.hasValueToWrite()) {
            throw target.refusal(
                    "the normalize rule of " + column.name()
                            + " changes the target's values, so there is no telling what to write. Write the rule for the source alone");
        }
        if (edits.updates(column) && target.constraints.insertOnly().contains(column.name())) {
            throw target.refusal("the identity column " + column.name()
                    + " differs, and cannot be updated. Make it the key, or exclude it");
        }
        if (!column.stored().nullable() && edits.any(written + " AND " + edits.text(column) + " IS NULL")) {
            throw target.refusal("the source has NULL in the column " + column.name()
                    + ", which is NOT NULL here. Alter the column, or leave such rows out with where");
        }
        if (!surelyFits(column)) {
            require(
                    List.of(column),
                    written + " AND " + edits.text(column) + " IS NOT NULL",
                    target.values().toTextSql(column.target().withSql(target.stored(column))),
                    edits.after(column),
                    column.written().domain(),
                    "the column " + column.name() + " is " + column.stored().type()
                            + ", which cannot hold a value that the source has. Alter the column, or exclude it; compare lists the values");
        }
    }

    private boolean surelyFits(RepairedColumn column) {
        ColumnType from = column.written().source().type();
        ColumnType to = column.stored().type();
        boolean areIntegers = Stream.of(from, to)
                .allMatch(type -> type.kind() == Kind.INTEGER && type.isBounded() && !type.unsigned());
        return (areIntegers && from.size() <= to.size())
                || (from.equals(to) && !to.kind().isStructured() && target.comparison.isInOneWarehouse());
    }

    /** An expression that reads a value which is not the source's is left to the script, which then fails as a whole. */
    private void requireOfWholeRows(
            String expression, String answer, String expected, Domain domain, String otherwise) {
        Names<Column> known = target.comparison.target().relation().columnNames();
        List<String> read = SqlText.tokensOf(expression).stream()
                .flatMap(word -> known.find(word).stream())
                .map(Column::name)
                .distinct()
                .toList();
        target.plainColumns(read)
                .filter(columns -> !columns.isEmpty())
                .ifPresent(columns -> require(
                        columns,
                        WRITES + " AND NOT contains(lp_changes, '" + Edit.ACCEPTED + "')",
                        answer,
                        expected,
                        domain,
                        otherwise));
    }

    /**
     * @param answer the target's SQL over those columns of each edit that meets the condition
     * @param expected what the answer must be, as SQL over the edits
     */
    private void require(
            List<RepairedColumn> columns,
            String condition,
            String answer,
            String expected,
            Domain domain,
            String otherwise) {
        List<String> names = Stream.concat(Stream.of("lp_row"), columns.stream().map(RepairedColumn::staged))
                .toList();
        String typed = columns.stream()
                .map(column -> column.valueOf(column.staged(), target.sql) + " AS " + target.quote(column.name()))
                .collect(joining(", "));
        List<@Nullable String> wanted = new ArrayList<>();
        try (Session session = target.warehouse().read(context)) {
            LiteralRows list = new LiteralRows(target, names, from -> {
                List<Boolean> agreed;
                try {
                    agreed = session.list(
                            "SELECT lp_row, " + answer + " FROM (SELECT lp_row, " + typed + " FROM " + from + ") t",
                            row -> {
                                String spelled = row.getString(2);
                                return Objects.equals(
                                        spelled == null ? null : domain.canonical(spelled),
                                        wanted.get(Integer.parseInt(row.getString(1))));
                            });
                } catch (LoadproofException e) {
                    context.check();
                    throw e.isOutage()
                            ? e
                            : LoadproofException.invalid(
                                    target.refusal(otherwise).message(), e);
                }
                if (agreed.contains(false)) {
                    throw target.refusal(otherwise);
                }
                wanted.clear();
            });
            scratch.stream(
                    "SELECT DISTINCT " + expected + ", "
                            + columns.stream().map(edits::text).collect(joining(", ")) + " FROM " + edits.rows()
                            + " WHERE " + condition,
                    row -> {
                        @Nullable String[] cells = Edits.textsOf(row, 1, 1 + columns.size(), scratch);
                        wanted.add(cells[0]);
                        cells[0] = Integer.toString(wanted.size() - 1);
                        list.add(Arrays.asList(cells), "");
                    });
            list.flush();
        }
    }
}

package dev.loadproof.load.copy;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.warehouse.Relation;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.ValueSql;
import dev.loadproof.warehouse.duckdb.DuckDbWriter;
import dev.loadproof.warehouse.files.FileTable;
import dev.loadproof.warehouse.files.Shape;
import dev.loadproof.warehouse.types.Column;
import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Domain;
import dev.loadproof.warehouse.types.Kind;
import dev.loadproof.warehouse.types.Operand;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Checks that every value of the files survives the way into its column. */
final class Conversions {
    private final Session session;
    private final DuckDbWriter writer;

    Conversions(Session session, DuckDbWriter writer) {
        this.session = session;
        this.writer = writer;
    }

    /** Throws for the first value that its column would refuse, round, cut or shift. */
    void check(List<Path> files, Relation rows, Map<String, Column> destinations, Function<Path, Relation> rowsOf) {
        for (Column column : rows.columns()) {
            Column destination = requireNonNull(destinations.get(column.name()));
            if (firstMisfit(rows, column.name(), destination).isPresent()) {
                // Only now is it worth reading the files one by one, to name the right one.
                for (Path file : files) {
                    firstMisfit(files.size() == 1 ? rows : rowsOf.apply(file), column.name(), destination)
                            .ifPresent(misfit -> {
                                throw misfit.failure(file, destination);
                            });
                }
                throw LoadproofException.invalid(
                        "Column \"" + column.name() + "\" is spelled differently from file to file, and does not fit "
                                + destination.type() + ". Load the files separately.");
            }
        }
    }

    private record Misfit(long row, String value) {

        LoadproofException failure(Path file, Column destination) {
            String place = file.getFileName() + " " + FileTable.placeOfRow(file, row) + ", column \""
                    + destination.name() + "\": ";
            String cause = " does not fit " + destination.type()
                    + " unchanged. Correct the file, or change the column's type.";
            String shown = value.length() > 80 ? value.substring(0, 80) + "…" : value;
            return LoadproofException.invalid(place + "a value" + cause)
                    .withDetail(place + "\"" + shown + "\"" + cause);
        }
    }

    private Optional<Misfit> firstMisfit(Relation rows, String name, Column destination) {
        Column column = rows.columnNames().find(name).orElseThrow();
        ColumnType from = column.type();
        ColumnType to = destination.type();
        if (from.equals(to) && from.kind() != Kind.JSON && destination.nullable()) {
            return Optional.empty();
        }
        Domain domain = Domain.of(from, to);
        ValueSql values = session.dialect().values();
        String before = values.spell(new Operand("v", from, to, domain));
        String after = values.spell(new Operand(writer.converted("v", to), to, from, domain));
        // Text that could not be typed has at least one field of the wrong shape, and that is the one to name.
        Optional<String> wrongShape = rows.origin() == Relation.Origin.INFERRED && from.kind() == Kind.TEXT
                ? Shape.misfit("v", to.kind())
                : Optional.empty();
        String numbered =
                "SELECT n, CAST(v AS VARCHAR), %s, %s FROM (SELECT row_number() OVER () AS n, %s AS v FROM %s)"
                        .formatted(before, after, session.dialect().quote(name), rows.from());

        Function<String, Optional<Misfit>> firstWhere =
                condition -> first(numbered + " WHERE " + condition + " ORDER BY n", domain);
        return wrongShape
                .flatMap(firstWhere)
                .or(() -> firstWhere.apply(
                        before + " IS DISTINCT FROM " + after + (destination.nullable() ? "" : " OR v IS NULL")));
    }

    /** SQL finds the values that are spelled differently; only the domain knows which of them really differ. */
    private Optional<Misfit> first(String suspects, Domain domain) {
        List<Misfit> found = new ArrayList<>(1);
        session.stream(suspects, row -> {
            String before = row.getString(3);
            String after = row.getString(4);
            if (found.isEmpty()
                    && (before == null
                            || after == null
                            || !domain.canonical(before).equals(domain.canonical(after)))) {
                found.add(new Misfit(row.getLong(1), requireNonNullElse(row.getString(2), "NULL")));
            }
        });
        return found.stream().findFirst();
    }
}

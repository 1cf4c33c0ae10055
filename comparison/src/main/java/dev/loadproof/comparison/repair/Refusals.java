package dev.loadproof.comparison.repair;

import dev.loadproof.comparison.PreparedComparison;
import dev.loadproof.comparison.Side;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.ComparisonSpec;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.outcome.Finding;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.Unseen;
import dev.loadproof.warehouse.types.Column;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Says why a table gets no repair. No reason quotes a cell. */
final class Refusals {

    private static final Pattern OWN_NAME = Pattern.compile("(?i)lp_(action|seen|had|copy|changes|row|first)");

    private Refusals() {}

    static LoadproofException of(ComparisonSpec spec, String reason) {
        return LoadproofException.invalid(spec.target() + " cannot be repaired: " + reason + ".");
    }

    /** Before any row is read. */
    static void checkSpec(ComparisonSpec spec) {
        if (spec.absent() != null) {
            throw of(
                    spec,
                    "the table is in the " + spec.absent().other()
                            + " only, and a repair changes rows alone. Create or drop it yourself, or leave it out with --table or --exclude-tables");
        }
        if (!(spec.target() instanceof TableReference table) || table.at() != null) {
            throw of(spec, "files and snapshots cannot be changed. The target, which comes second, must be a table");
        }
        if (spec.options().get(TableOption.SELECT).given().findAny().isPresent()) {
            throw of(
                    spec,
                    "it is compared through a select, whose rows are not the table's. Use exclude, rename and where instead, or a view as the source");
        }
    }

    /** What was not read, or was read through a mask, must not be written or taken to be absent. */
    static void checkReading(PreparedComparison comparison) {
        ComparisonSpec spec = comparison.spec();
        comparison.pairing().findings().stream()
                .filter(Finding::fails)
                .findFirst()
                .ifPresent(finding -> {
                    throw of(
                            spec,
                            "the schemas differ in the column " + finding.column() + ". " + finding.message()
                                    + " Alter the table first, or settle that column with exclude or rename");
                });
        if (!comparison.depth().readsEveryRow() || comparison.columns().isEmpty()) {
            throw of(spec, "not every row is compared. Drop sample-partitions, and keep rows among the levels");
        }
        for (Side side : comparison.sides()) {
            Stream.concat(
                            comparison.reading(side.role(), 0).unseen().stream(),
                            side.relation().unseen().stream()
                                    .filter(Unseen::isRolesView)
                                    .map(unseen -> "a policy may hide some of the " + side.role()
                                            + " from this role. Read it in a role that sees everything"))
                    .findFirst()
                    .ifPresent(clause -> {
                        throw of(spec, clause);
                    });
        }
    }

    /** Once the table is known to differ. */
    static void checkColumns(PreparedComparison comparison) {
        for (Column column : comparison.target().relation().columns()) {
            if (OWN_NAME.matcher(column.name()).matches()) {
                throw of(
                        comparison.spec(),
                        "the script needs the name " + column.name() + " for itself. Rename that column meanwhile");
            }
        }
        comparison.columns().stream()
                .filter(column -> comparison.disclosure().masks(column.name())
                        || comparison.disclosure().masks(column.target().name()))
                .findFirst()
                .ifPresent(column -> {
                    throw of(
                            comparison.spec(),
                            "the column " + column.name()
                                    + " is masked, and a script could show its values. Exclude the column, or lift the mask");
                });
    }
}

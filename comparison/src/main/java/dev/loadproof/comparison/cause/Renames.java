package dev.loadproof.comparison.cause;

import dev.loadproof.comparison.ColumnPair;
import dev.loadproof.comparison.PreparedComparison;
import dev.loadproof.model.Role;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.warehouse.types.Column;
import dev.loadproof.warehouse.types.Domain;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Finds the columns that are on one side only because the other side calls them something else. */
final class Renames {
    private Renames() {}

    /** Each source column with the target column that holds the same values. Likely types in near places are tried first. */
    static Map<String, String> of(PreparedComparison comparison, Trials trials) {
        Map<String, String> found = new LinkedHashMap<>();
        List<Column> inSource = comparison.source().relation().columns();
        List<Column> inTarget = comparison.target().relation().columns();
        for (Column one :
                trials.paired() == 0 ? List.<Column>of() : comparison.pairing().onlyIn(Role.SOURCE)) {
            comparison.pairing().onlyIn(Role.TARGET).stream()
                    .filter(other -> !found.containsValue(other.name()))
                    .filter(other ->
                            one.type().equals(other.type()) || new ColumnPair(one, other).domain() != Domain.TEXT_FORM)
                    .sorted(Comparator.comparingInt(other -> Math.abs(inSource.indexOf(one) - inTarget.indexOf(other))))
                    .filter(other -> trials.leave(
                            0, one.name(), Map.of(TableOption.RENAME.key(), Map.of(one.name(), other.name()))))
                    .findFirst()
                    .ifPresent(other -> found.put(one.name(), other.name()));
        }
        return found;
    }
}

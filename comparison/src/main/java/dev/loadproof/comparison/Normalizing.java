package dev.loadproof.comparison;

import dev.loadproof.model.option.Normalize;
import dev.loadproof.warehouse.types.Column;
import dev.loadproof.warehouse.types.ColumnType;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;

/** Puts columns through their normalize rules, and asks the warehouses what types come out. */
final class Normalizing {
    private Normalizing() {}
    /** Where several rules select a column, the one nearest to the table is used. */
    static List<ColumnPair> applied(
            List<Normalize> rules, Selection selection, List<ColumnPair> stored, Side source, Side target) {
        List<ColumnPair> pairs = new ArrayList<>(stored);
        for (Normalize rule : rules) {
            Predicate<ColumnPair> selects = selection.of(rule.columns());
            pairs.replaceAll(pair -> selects.test(pair) ? new ColumnPair(pair.source(), pair.target(), rule) : pair);
        }
        List<ColumnPair> ruled =
                pairs.stream().filter(pair -> pair.normalize() != null).toList();
        if (ruled.isEmpty()) {
            return pairs;
        }
        Iterator<ColumnType> sourceTypes =
                source.typesOf(ruled.stream().map(source::valueOf).toList()).iterator();
        Iterator<ColumnType> targetTypes =
                target.typesOf(ruled.stream().map(target::valueOf).toList()).iterator();
        pairs.replaceAll(pair -> pair.normalize() == null
                ? pair
                : new ColumnPair(
                        new Column(pair.name(), sourceTypes.next(), true),
                        new Column(pair.target().name(), targetTypes.next(), true),
                        pair.normalize()));
        return pairs;
    }
}

package dev.loadproof.comparison;

import dev.loadproof.model.option.ColumnSelector;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.option.TableOptions;
import dev.loadproof.warehouse.Relation;
import java.util.ArrayList;
import java.util.List;

/** One rule of an option, and the columns that it is written for. */
public record ColumnRule(TableOption<?> option, ColumnSelector columns) {
    /** Every rule that picks columns, but for rename, which may name tables too. */
    public static List<ColumnRule> in(TableOptions options) {
        List<ColumnRule> rules = new ArrayList<>();
        for (TableOption<List<String>> option : List.of(TableOption.EXCLUDE, TableOption.INCLUDE, TableOption.MASK)) {
            options.get(option).forEach(name -> rules.add(naming(option, name)));
        }
        options.get(TableOption.ACCEPT).forEach(rule -> rules.add(new ColumnRule(TableOption.ACCEPT, rule.columns())));
        options.get(TableOption.NORMALIZE)
                .forEach(rule -> rules.add(new ColumnRule(TableOption.NORMALIZE, rule.columns())));
        options.get(TableOption.METRICS)
                .forEach(metric -> rules.add(new ColumnRule(TableOption.METRICS, metric.columns())));
        return rules;
    }

    public static ColumnRule naming(TableOption<?> option, String column) {
        return new ColumnRule(option, new ColumnSelector(column, null, null));
    }

    public boolean appliesTo(Relation relation) {
        return relation.columns().stream().anyMatch(Selection.testOn(relation, columns));
    }
}

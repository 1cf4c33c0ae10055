package dev.loadproof.comparison;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.model.ComparisonSpec;
import dev.loadproof.model.option.ColumnSelector;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.option.TableOptions;
import dev.loadproof.model.reference.Wildcard;
import dev.loadproof.warehouse.Relation;
import dev.loadproof.warehouse.types.Column;
import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Kind;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Finds the columns that a rule or an option names. */
final class Selection {
    private final ComparisonSpec spec;
    private final Relation source;
    private final Relation target;

    Selection(ComparisonSpec spec, Relation source, Relation target) {
        this.spec = spec;
        this.source = source;
        this.target = target;
    }
    /** The columns that these names or wildcards stand for. */
    static Set<String> named(Relation relation, Collection<String> names) {
        Set<String> found = new HashSet<>();
        if (names.isEmpty()) {
            return found;
        }
        Names<Column> columns = relation.columnNames();
        for (String name : names) {
            Wildcard wildcard = new Wildcard(name);
            columns.find(name)
                    .ifPresentOrElse(
                            column -> found.add(column.name()),
                            () -> relation.columns().stream()
                                    .map(Column::name)
                                    .filter(wildcard::matches)
                                    .forEach(found::add));
        }
        return found;
    }

    Predicate<ColumnPair> of(ColumnSelector selector) {
        List<Predicate<Column>> tests = List.of(testOn(source, selector), testOn(target, selector));
        return pair -> tests.get(0).test(pair.source()) || tests.get(1).test(pair.target());
    }

    static Predicate<Column> testOn(Relation relation, ColumnSelector selector) {
        Set<String> named = selector.column() == null ? null : named(relation, List.of(selector.column()));
        String type = selector.type();
        return column -> (named == null || named.contains(column.name()))
                && selector.allowsName(column.name())
                && (type == null || isOf(Names.fold(type), column.type()));
    }
    /** A family that holds across engines, or else the engine's own name for a type. */
    private static boolean isOf(String name, ColumnType type) {
        Kind kind = type.kind();
        return switch (name) {
            case "text", "string", "varchar" -> kind.isText();
            case "number" -> kind.isExactNumber() || kind == Kind.FLOAT;
            case "decimal", "numeric" -> kind == Kind.DECIMAL;
            case "float", "double" -> kind == Kind.FLOAT;
            case "integer", "int" -> kind == Kind.INTEGER;
            case "timestamp" -> kind == Kind.TIMESTAMP || kind == Kind.ZONED_TIMESTAMP;
            case "timestamptz" -> kind == Kind.ZONED_TIMESTAMP;
            case "char" -> kind == Kind.PADDED_TEXT;
            default ->
                name.equalsIgnoreCase(kind.name())
                        || name.equalsIgnoreCase(type.declared())
                        || name.equalsIgnoreCase(type.declared().replaceFirst("\\(.*\\)", ""));
        };
    }
    /** A rule that is shared with other tables may find nothing here; one written for this table is then a mistake. */
    void requireOwnRulesToApply() {
        TableOptions options = spec.options();
        TableOptions own = new TableOptions(
                options.levels().stream().filter(TableOptions.Level::own).toList());
        for (ColumnRule rule : ColumnRule.in(own)) {
            if (!rule.appliesTo(source) && !rule.appliesTo(target)) {
                throw absent(rule.option(), rule.columns().toString());
            }
        }
        options.own(TableOption.RENAME).forEach((from, to) -> {
            if (source.columnNames().find(from).isEmpty()
                    && target.columnNames().find(to).isEmpty()) {
                throw absent(TableOption.RENAME, from);
            }
            if (source.columnNames().find(from).isEmpty()) {
                throw LoadproofException.invalid(
                        "rename names \"" + from + "\", but " + spec.source() + " has no such column."
                                + source.columnNames().suggestionFor(from) + " Write the source's name first.");
            }
            if (target.columnNames().find(to).isEmpty()
                    && target.columnNames().find(from).isPresent()) {
                throw LoadproofException.invalid(
                        "rename gives \"" + from + "\" the name \"" + to + "\", but " + spec.target()
                                + " has no such column." + target.columnNames().suggestionFor(to));
            }
        });
    }

    private LoadproofException absent(TableOption<?> option, String name) {
        return LoadproofException.invalid(
                option.key() + " names \"" + name + "\", but neither " + spec.source() + " nor " + spec.target()
                        + " has such a column." + target.columnNames().suggestionFor(name));
    }
}

package dev.loadproof.fingerprint.plan;

import dev.loadproof.comparison.ColumnRule;
import dev.loadproof.comparison.PreparedComparison;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.configuration.Pair;
import dev.loadproof.model.ComparisonSpec;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.option.TableOptions;
import dev.loadproof.model.outcome.Disclosure;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.model.run.Origin;
import dev.loadproof.warehouse.Relation;
import dev.loadproof.warehouse.Warehouse;
import dev.loadproof.warehouse.Warehouses;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.collections4.ListUtils;
import org.apache.commons.collections4.map.LRUMap;

/** Finds the settings of a pair that apply to none of its tables, which no single comparison can tell. */
final class SettingsAudit {
    /** Most rules are met in the first few tables, and then no more are described. */
    private static final int TABLES_AT_ONCE = 200;

    /** The table in which each rule was last met. It only says where to look first, so it cannot go stale. */
    private static final Map<String, TableReference> LAST_MET = Collections.synchronizedMap(new LRUMap<>(10_000));

    private final Pair pair;
    private final TableOptions topLevel;
    private final Catalogs catalogs;
    private final Warehouses warehouses;
    private final Plan plan;

    SettingsAudit(Pair pair, TableOptions topLevel, Catalogs catalogs, Warehouses warehouses, Plan plan) {
        this.pair = pair;
        this.topLevel = topLevel;
        this.catalogs = catalogs;
        this.warehouses = warehouses;
        this.plan = plan;
    }

    /** A load compares one table, so it is told only of what bears on privacy and on a table's own options. */
    void run() {
        List<ComparisonSpec> specs = plan.specsOf(pair);
        if (specs.isEmpty()) {
            return;
        }
        boolean isOfWholePair = plan.request().origin() instanceof Origin.Asked;
        List<TableReference> tables = catalogs.tablesOf(pair);
        Names<TableReference> names = new Names<>(tables, TableReference::table);
        List<Unapplied> found = new ArrayList<>();
        catalogs.strayEntriesOf(pair)
                .forEach(entry -> found.add(new Unapplied(
                        "tables has an entry \"" + entry + "\", which names no table of this pair."
                                + names.suggestionFor(entry)
                                + (Disclosure.of(pair.optionsFor(List.of(entry)))
                                                .hidesAnything()
                                        ? " What it hides is hidden in every table."
                                        : ""),
                        true)));
        if (isOfWholePair) {
            pair.excludedTables().stream()
                    .filter(pattern -> !pair.isSweep() || names.names().stream().noneMatch(pattern::matches))
                    .forEach(pattern -> found.add(new Unapplied(
                            "exclude-tables has \"" + pattern + "\", which leaves out no table."
                                    + (pair.isSweep() ? names.suggestionFor(pattern.toString()) : ""),
                            false)));
        }

        // The top level's rules are there for every pair, so they may well be meant for another.
        List<TableOptions.Level> levels = pair.shared().then(pair.requested()).levels().stream()
                .filter(level -> !level.own())
                .toList();
        TableOptions nearer = new TableOptions(levels.subList(topLevel.levels().size(), levels.size()));
        Set<ColumnRule> vital = nearer.get(TableOption.MASK).stream()
                .filter(name -> !name.matches("(?s).*[*?].*"))
                .map(name -> ColumnRule.naming(TableOption.MASK, name))
                .collect(Collectors.toCollection(LinkedHashSet::new));
        Set<ColumnRule> idle = new LinkedHashSet<>(
                isOfWholePair ? rulesIn(pair.name() == null ? nearer : topLevel.then(nearer), tables) : vital);
        Names<String> columns = dropThoseThatApply(idle, specs, tables);
        idle.forEach(rule -> found.add(new Unapplied(
                rule.option().key() + " names \"" + rule.columns() + "\", but no table here has such a column."
                        + (rule.columns().column() == null
                                ? ""
                                : columns.suggestionFor(rule.columns().column()))
                        + (vital.contains(rule) ? " Until that is corrected, no value is shown." : ""),
                vital.contains(rule))));
        if (idle.stream().anyMatch(vital::contains)) {
            plan.hideValuesOf(pair);
        }
        plan.report(pair, found);
    }

    private List<ColumnRule> rulesIn(TableOptions options, List<TableReference> tables) {
        List<ColumnRule> rules = new ArrayList<>(ColumnRule.in(options));
        options.get(TableOption.RENAME)
                .forEach((from, to) -> Stream.of(from, to)
                        .filter(name -> !pair.isSweep()
                                || tables.stream()
                                        .noneMatch(table -> table.table().equalsIgnoreCase(name)))
                        .forEach(name -> rules.add(ColumnRule.naming(TableOption.RENAME, name))));
        options.get(TableOption.PARTITION_BY)
                .filter(by -> by.matches("[\\p{L}\\p{N}_]+"))
                .ifPresent(by -> rules.add(ColumnRule.naming(TableOption.PARTITION_BY, by)));
        return rules;
    }

    /** Returns the names of the columns that it has met. Files and selects are opened last, since that costs more. */
    private Names<String> dropThoseThatApply(
            Set<ColumnRule> rules, List<ComparisonSpec> specs, List<TableReference> all) {
        Set<String> seen = new LinkedHashSet<>();
        Consumer<Relation> meet = relation -> {
            rules.removeIf(rule -> rule.appliesTo(relation));
            relation.columns().forEach(column -> seen.add(column.name()));
        };
        List<TableReference> likely = Stream.concat(
                        rules.stream()
                                .flatMap(rule -> Stream.ofNullable(LAST_MET.get(keyOf(rule))))
                                .filter(all::contains),
                        specs.stream().flatMap(spec -> spec.tables().stream()))
                .distinct()
                .toList();
        for (List<TableReference> batch : batchesOf(likely, all)) {
            Warehouse warehouse =
                    warehouses.get(batch.get(0).connection(), specs.get(0).role());
            Consumer<List<TableReference>> describe = tables -> {
                List<Relation> relations = warehouse.describe(tables);
                for (int i = 0; i < relations.size(); i++) {
                    for (ColumnRule rule : rules) {
                        if (rule.appliesTo(relations.get(i))) {
                            LAST_MET.put(keyOf(rule), tables.get(i));
                        }
                    }
                    meet.accept(relations.get(i));
                }
            };
            if (!rules.isEmpty() && !succeeds(() -> describe.accept(batch))) {
                batch.forEach(table -> succeeds(() -> describe.accept(List.of(table))));
            }
        }
        for (ComparisonSpec spec : specs) {
            boolean hasOtherColumns = !spec.files().isEmpty()
                    || spec.options().get(TableOption.SELECT).given().findAny().isPresent();
            if (hasOtherColumns && !rules.isEmpty()) {
                succeeds(() -> {
                    try (PreparedComparison comparison = PreparedComparison.prepare(spec, warehouses)) {
                        comparison.sides().forEach(side -> meet.accept(side.relation()));
                    }
                });
            }
        }
        return Names.of(seen);
    }

    private String keyOf(ColumnRule rule) {
        return pair.name() + " " + rule.option().key() + " " + rule.columns();
    }

    /** The likely tables go by themselves, so that a load seldom has more than two or three described. */
    private static List<List<TableReference>> batchesOf(List<TableReference> likely, List<TableReference> all) {
        return Stream.of(likely, ListUtils.subtract(all, likely))
                .flatMap(tables ->
                        tables.stream().collect(Collectors.groupingBy(TableReference::connection)).values().stream())
                .flatMap(tables -> ListUtils.partition(tables, TABLES_AT_ONCE).stream())
                .toList();
    }

    /** A table that cannot be read fails in its own comparison, and says why. */
    private static boolean succeeds(Runnable step) {
        try {
            step.run();
            return true;
        } catch (LoadproofException e) {
            if (e.isOutage()) {
                throw e;
            }
            return false;
        }
    }
}

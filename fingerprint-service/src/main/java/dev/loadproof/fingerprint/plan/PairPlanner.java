package dev.loadproof.fingerprint.plan;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.configuration.Pair;
import dev.loadproof.configuration.RequestLimits;
import dev.loadproof.files.FileSet;
import dev.loadproof.model.ComparisonSpec;
import dev.loadproof.model.Role;
import dev.loadproof.model.option.TableOptions;
import dev.loadproof.model.reference.FileReference;
import dev.loadproof.model.reference.Reference;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.model.reference.Wildcard;
import dev.loadproof.warehouse.Listing;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Resolves a pair against the catalogs and adds its comparisons to a plan. */
record PairPlanner(Pair pair, Catalogs catalogs, RequestLimits limits, Privacy privacy, Tracking tracking, Plan plan) {
    /** A side as a spec names it, with a rough count of its rows. */
    private record Resolved(Reference reference, long estimatedRows) {}

    /** A list of what a load changed is of no use in part. */
    private static final TableOptions ALL_OR_NOTHING =
            TableOptions.of(Map.of("max-differences", 10_000, "on-too-many", "fail"));

    void planAll() {
        plan.attempt(plan.ref(pair.name(), pair.source(), pair.target()), () -> {
            catalogs.readAhead(pair);
            if (pair.source() instanceof TableReference source
                    && pair.target() instanceof TableReference target
                    && pair.isSweep()) {
                sweep(
                        source,
                        catalogs.of(source).requireMatching(source),
                        target,
                        catalogs.of(target).requireMatching(target),
                        table -> true);
            } else {
                compare(resolve(pair.source()), resolve(pair.target()));
            }
        });
    }

    /** Plans the comparison that a load into the table calls for, if this pair covers it. */
    void planFor(Listing.Entry entry) {
        plan.attempt(plan.ref(pair.name(), pair.source(), pair.target()), () -> {
            // A load into a partition is a load into the tables that it is a part of.
            List<TableReference> loaded = Stream.concat(Stream.of(entry.table()), entry.partitionOf().stream())
                    .filter(table -> covers(pair.source(), table) || covers(pair.target(), table))
                    .toList();
            if (loaded.isEmpty()) {
                return;
            }
            if (pair.source() instanceof TableReference source
                    && pair.target() instanceof TableReference target
                    && pair.isSweep()) {
                sweep(source, namesakes(source, loaded), target, namesakes(target, loaded), loaded::contains);
            } else {
                planAll();
            }
        });
    }

    private boolean covers(Reference side, TableReference loaded) {
        if (!(side instanceof TableReference table) || !table.connection().equalsIgnoreCase(loaded.connection())) {
            return false;
        }
        return table.isPattern()
                ? catalogs.locate(table).sibling(loaded.table()).equals(loaded)
                        && new Wildcard(table.table()).matches(loaded.table())
                        && !pair.excludes(loaded.table())
                : catalogs.of(table)
                        .find(table)
                        .filter(entry -> entry.table().equals(loaded))
                        .isPresent();
    }

    private List<Listing.Entry> namesakes(TableReference pattern, List<TableReference> loaded) {
        Set<String> own =
                loaded.stream().map(table -> Names.fold(table.table())).collect(Collectors.toSet());
        Set<String> names = new HashSet<>(own);
        pair.renames().forEach((from, to) -> {
            if (own.contains(Names.fold(from)) || own.contains(Names.fold(to))) {
                names.addAll(List.of(Names.fold(from), Names.fold(to)));
            }
        });
        return catalogs.of(pattern).matching(pattern).stream()
                .filter(entry -> names.contains(Names.fold(entry.table().table())))
                .toList();
    }

    private void sweep(
            TableReference sourcePattern,
            List<Listing.Entry> sourceTables,
            TableReference targetPattern,
            List<Listing.Entry> targetTables,
            Predicate<TableReference> wanted) {
        Map<String, Listing.Entry> sources = included(sourceTables);
        Map<String, Listing.Entry> targets = included(targetTables);
        if (sources.isEmpty() && targets.isEmpty()) {
            throw LoadproofException.invalid("exclude-tables leaves none of the tables of " + sourcePattern + " and "
                    + targetPattern + ". Exclude fewer.");
        }
        Map<String, String> paired = Names.pairUp(sources.keySet(), targets.keySet(), pair.renames());
        // A partition needs no counterpart where its rows are compared as its parent's.
        Set<TableReference> swept = Stream.concat(sources.values().stream(), targets.values().stream())
                .map(Listing.Entry::table)
                .collect(Collectors.toSet());
        Predicate<Listing.Entry> needsCounterpart = entry ->
                wanted.test(entry.table()) && entry.partitionOf().stream().noneMatch(swept::contains);
        Set<String> pairedTargets = Set.copyOf(paired.values());
        Stream.concat(
                        sources.values().stream()
                                .filter(entry ->
                                        !paired.containsKey(entry.table().table())),
                        targets.values().stream()
                                .filter(entry ->
                                        !pairedTargets.contains(entry.table().table())))
                .filter(entry -> wanted.test(entry.table()) && !needsCounterpart.test(entry))
                .forEach(entry -> plan.exclude(entry.table(), null));
        sources.forEach((name, source) -> {
            Listing.Entry target = paired.containsKey(name) ? targets.remove(paired.get(name)) : null;
            if (target == null && needsCounterpart.test(source)) {
                reportAbsent(
                        source.table(),
                        catalogs.locate(targetPattern).sibling(pair.renames().getOrDefault(name, name)),
                        Role.TARGET);
            } else if (target != null && (wanted.test(source.table()) || wanted.test(target.table()))) {
                plan.attempt(
                        plan.ref(pair.name(), source.table(), target.table()),
                        () -> compare(resolved(source), resolved(target)));
            }
        });
        targets.forEach((name, target) -> {
            if (needsCounterpart.test(target)) {
                reportAbsent(catalogs.locate(sourcePattern).sibling(name), target.table(), Role.SOURCE);
            }
        });
    }

    private Map<String, Listing.Entry> included(List<Listing.Entry> tables) {
        Map<String, Listing.Entry> byName = new LinkedHashMap<>();
        for (Listing.Entry entry : tables) {
            pair.patternExcluding(entry.table().table())
                    .ifPresentOrElse(
                            pattern -> plan.exclude(entry.table(), pattern),
                            () -> byName.put(entry.table().table(), entry));
        }
        return byName;
    }

    private Resolved resolve(Reference side) {
        if (side instanceof TableReference table) {
            Listing.Entry entry = catalogs.of(table).require(table);
            return new Resolved(entry.table().at(table.at()), entry.estimatedRows());
        }
        return new Resolved(FileSet.resolve((FileReference) side, limits.rootsFor(pair)), 0);
    }

    private static Resolved resolved(Listing.Entry entry) {
        return new Resolved(entry.table(), entry.estimatedRows());
    }

    private void reportAbsent(TableReference source, TableReference target, Role absent) {
        plan.compare(
                plan.ref(pair.name(), source, target), specOf(source, target).without(absent), 0);
    }

    private void compare(Resolved source, Resolved target) {
        plan.compare(
                plan.ref(pair.name(), source.reference, target.reference),
                specOf(source.reference, target.reference),
                source.estimatedRows + target.estimatedRows);
    }

    private ComparisonSpec specOf(Reference source, Reference target) {
        List<TableReference> tables =
                ComparisonSpec.of(source, target, TableOptions.NONE).tables();
        TableOptions defaults =
                tables.stream().anyMatch(table -> table.at() != null) ? ALL_OR_NOTHING : TableOptions.NONE;
        TableOptions options = defaults.then(
                pair.optionsFor(tables.stream().map(TableReference::table).toList()));
        return ComparisonSpec.of(
                source, target, privacy.enforcedOn(tracking.settledFor(options, pair, tables), pair, tables));
    }
}

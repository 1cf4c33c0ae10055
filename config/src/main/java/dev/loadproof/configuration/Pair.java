package dev.loadproof.configuration;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.config.Setting;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.option.TableOptions;
import dev.loadproof.model.reference.Reference;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.model.reference.Wildcard;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A source and a target to compare, either configured under a name or given in a request. */
public record Pair(
        @Nullable String name,
        Reference source,
        Reference target,
        List<Wildcard> excludedTables,
        TableOptions shared,
        Names<Map.Entry<String, TableOptions>> tables,
        TableOptions requested,
        TableChoice choice) {
    private static final String EXCLUDE_TABLES = "exclude-tables";

    public Pair {
        if (isPattern(source) != isPattern(target)) {
            throw LoadproofException.invalid(
                    "Cannot compare " + source + " with " + target
                            + ": only one of them is a pattern of tables. Give two patterns, or one table or set of files on each side.");
        }
    }

    static Pair read(String name, Setting pair, TableOptions topLevel) {
        TableOptions shared = topLevel.then(TableOptions.read(pair, "source", "target", EXCLUDE_TABLES, "tables"));
        Map<String, TableOptions> tables = new LinkedHashMap<>();
        pair.section("tables")
                .members()
                .forEach((table, options) ->
                        tables.put(table, TableOptions.read(options).asOwn()));
        Reference source = pair.required("source").parsedBy(Reference::parse);
        return pair.required("target")
                .parsedBy(target -> new Pair(
                        name,
                        source,
                        Reference.parse(target),
                        excludedIn(pair),
                        shared,
                        new Names<>(tables.entrySet(), Map.Entry::getKey),
                        TableOptions.NONE,
                        TableChoice.ALL));
    }

    public static Pair unnamed(Reference source, Reference target, TableOptions topLevel) {
        return new Pair(
                null,
                source,
                target,
                List.of(),
                topLevel,
                new Names<>(List.of(), Map.Entry::getKey),
                TableOptions.NONE,
                TableChoice.ALL);
    }

    /** This pair with the options of a request on top. */
    Pair with(Setting options) {
        TableOptions values = TableOptions.read(
                        options,
                        Stream.concat(Stream.of(EXCLUDE_TABLES), TableChoice.KEYS.stream())
                                .toArray(String[]::new))
                .asRequested();
        List<Wildcard> excluded = Stream.concat(excludedTables.stream(), excludedIn(options).stream())
                .toList();
        return new Pair(
                name,
                source,
                target,
                excluded,
                shared,
                tables,
                isSweep() ? values : values.asOwn(),
                TableChoice.read(options));
    }

    private static List<Wildcard> excludedIn(Setting mapping) {
        return mapping.section(EXCLUDE_TABLES).texts().stream()
                .map(Wildcard::new)
                .toList();
    }

    private static boolean isPattern(Reference reference) {
        return reference instanceof TableReference table && table.isPattern();
    }

    /** True when both sides are patterns, whose tables pair by name. */
    public boolean isSweep() {
        return isPattern(source);
    }

    /** Which source tables go by another name in the target. */
    public Map<String, String> renames() {
        return shared.then(requested).get(TableOption.RENAME);
    }

    public boolean excludes(String table) {
        return patternExcluding(table).isPresent();
    }

    public Optional<String> patternExcluding(String table) {
        return excludedTables.stream()
                .filter(pattern -> pattern.matches(table))
                .findFirst()
                .map(Wildcard::toString);
    }

    /** The options for one table, which the configuration may know by either side's name, or by both. The first name wins. */
    public TableOptions optionsFor(List<String> tableNames) {
        TableOptions own = tableNames.stream()
                .flatMap(table -> tables.find(table).stream())
                .distinct()
                .map(Map.Entry::getValue)
                .reduce(TableOptions.NONE, (first, second) -> second.then(first));
        return shared.then(own).then(requested);
    }

    public boolean mayCover(TableReference table) {
        return Stream.of(source, target).anyMatch(side -> side instanceof TableReference named && named.mayName(table));
    }

    /** Whether it could compare just these two tables, judged without a catalog. */
    public boolean mayCompare(TableReference one, TableReference other) {
        return source instanceof TableReference left
                && target instanceof TableReference right
                && left.mayName(one)
                && right.mayName(other)
                && (!isSweep()
                        || (!excludes(one.table())
                                && !excludes(other.table())
                                && (one.isPattern()
                                        || one.table().equalsIgnoreCase(other.table())
                                        || formerNamesOf(other).anyMatch(one.table()::equalsIgnoreCase))));
    }

    /** This pair without the options of a request. */
    public Pair asConfigured() {
        return requesting(TableOptions.NONE);
    }

    /** This pair with other requested options, which need not apply to each of its tables. */
    public Pair requesting(TableOptions options) {
        return new Pair(name, source, target, excludedTables, shared, tables, options.asRequested(), TableChoice.ALL);
    }

    /** What the other side calls a table. */
    Stream<String> formerNamesOf(TableReference table) {
        return isSweep()
                ? renames().entrySet().stream()
                        .filter(rename -> rename.getValue().equalsIgnoreCase(table.table()))
                        .map(Map.Entry::getKey)
                : Stream.of(source, target)
                        .flatMap(side ->
                                side instanceof TableReference named ? Stream.of(named.table()) : Stream.empty());
    }

    /** The options that the pair's tables share, and those of each table that has its own. */
    public Stream<TableOptions> allOptions() {
        return Stream.concat(Stream.of(shared), tables.names().stream().map(table -> optionsFor(List.of(table))));
    }

    /** The tables that have options of their own. */
    public List<String> tablesWithOptions() {
        return tables.names();
    }
}

package dev.loadproof.comparison;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.loadproof.model.ComparisonSpec;
import dev.loadproof.model.Role;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.option.TableOptions;
import dev.loadproof.model.outcome.CellValues;
import dev.loadproof.model.outcome.Details;
import dev.loadproof.model.outcome.Disclosure;
import dev.loadproof.model.outcome.Reading;
import dev.loadproof.model.outcome.Scope;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.QueryContext;
import dev.loadproof.warehouse.Relation;
import dev.loadproof.warehouse.Unseen;
import dev.loadproof.warehouse.Warehouse;
import dev.loadproof.warehouse.Warehouses;
import dev.loadproof.warehouse.ledger.LedgerEntry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A spec made ready to run, against the columns that its two sides have now. Closing it deletes any copies of files.
 *
 * @param givenKey empty when there is neither a declared nor a primary key, and one may be inferred
 * @param partitions those that the sides are limited to; null for the whole table */
public record PreparedComparison(
        ComparisonSpec spec,
        Side source,
        Side target,
        Pairing pairing,
        Optional<Key> givenKey,
        Hashing hashing,
        Optional<Partitioning> partitioning,
        @Nullable List<@Nullable String> partitions,
        Inputs inputs,
        Disclosure disclosure)
        implements AutoCloseable {

    /** Describes the spec's tables and reads its files' structure. */
    public static PreparedComparison prepare(ComparisonSpec spec, Warehouses warehouses) {
        Map<TableReference, Relation> described = new HashMap<>();
        return prepare(spec, warehouses, (warehouse, table) -> {
            if (!described.containsKey(table)) {
                // Both sides in one round trip, where they share a connection.
                List<TableReference> together = spec.tables().stream()
                        .filter(other -> other.connection().equals(table.connection()))
                        .toList();
                List<Relation> relations = warehouse.describe(together);
                IntStream.range(0, together.size()).forEach(i -> described.put(together.get(i), relations.get(i)));
            }
            return requireNonNull(described.get(table));
        });
    }
    /** As above, for a caller that has described many tables at once. */
    public static PreparedComparison prepare(
            ComparisonSpec spec, Warehouses warehouses, BiFunction<Warehouse, TableReference, Relation> tables) {
        Inputs inputs = new Inputs(spec, warehouses, tables);
        try {
            List<Side> opened = inputs.open();
            Pairing pairing = new Pairing(spec, opened.get(0), opened.get(1), true);
            List<Side> sides = spec.options().sql().isEmpty()
                    ? opened
                    : opened.stream()
                            .map(side -> side.lackingWhatIsHiddenFrom(pairing.pairs()))
                            .toList();
            UnaryOperator<Side> toKeys = spec.options()
                    .get(TableOption.ONLY_KEYS)
                    .<UnaryOperator<Side>>map(keys -> new KeyFilter(keys, spec, pairing)::appliedTo)
                    .orElse(side -> side);
            Side source = toKeys.apply(sides.get(0));
            Side target = toKeys.apply(sides.get(1));
            PreparedComparison whole = new PreparedComparison(
                    spec,
                    source,
                    target,
                    pairing,
                    Key.given(spec, pairing, source.relation(), target.relation()),
                    Hashing.choose(spec.options().get(TableOption.STRATEGY), source, target, hashedOf(pairing)),
                    spec.options()
                            .get(TableOption.PARTITION_BY)
                            .flatMap(by -> Partitioning.of(by, spec, pairing, source, target)),
                    null,
                    inputs,
                    disclosureOf(spec, pairing));
            return spec.partitions() == null ? whole : whole.limitedTo(spec.partitions());
        } catch (RuntimeException e) {
            inputs.close();
            throw e;
        }
    }
    /** A column that a rule computes from a masked one is masked too. */
    private static Disclosure disclosureOf(ComparisonSpec spec, Pairing pairing) {
        Disclosure configured = Disclosure.of(spec.options());
        return configured.alsoMasking(pairing.pairs().stream()
                .filter(pair -> pair.normalize() != null
                        && pair.normalize().sql().given().anyMatch(configured::readsMasked))
                .flatMap(pair -> Stream.of(pair.name(), pair.target().name()))
                .toList());
    }

    /** Stays as it is if those partitions cannot be selected exactly on both sides. */
    public PreparedComparison limitedTo(List<@Nullable String> values) {
        Optional<String> inSource = partitioning.flatMap(by -> by.source().among(values));
        Optional<String> inTarget = partitioning.flatMap(by -> by.target().among(values));
        return inSource.isEmpty() || inTarget.isEmpty()
                ? this
                : new PreparedComparison(
                        spec,
                        source.where(inSource.get()),
                        target.where(inTarget.get()),
                        pairing,
                        givenKey,
                        hashing,
                        partitioning,
                        values,
                        inputs,
                        disclosure);
    }

    /** Some of the rows, to look at; no result may come of it. */
    public PreparedComparison where(Function<Side, String> condition) {
        return new PreparedComparison(
                spec,
                source.where(condition.apply(source)),
                target.where(condition.apply(target)),
                pairing,
                givenKey,
                hashing,
                partitioning,
                partitions,
                inputs,
                disclosure);
    }

    /** The same rows under further options, to see what those would do. It is not to be closed, and may take a connection. */
    public PreparedComparison trying(TableOptions more) {
        ComparisonSpec tried = spec.with(spec.options().then(more), List.of());
        Pairing paired = new Pairing(tried, source, target, false);
        return new PreparedComparison(
                tried,
                source,
                target,
                paired,
                Key.given(tried, paired, source.relation(), target.relation()),
                Hashing.choose(option(TableOption.STRATEGY), source, target, paired.pairs()),
                partitioning,
                partitions,
                inputs,
                disclosure);
    }

    public List<ColumnPair> columns() {
        return pairing.pairs();
    }
    /** The compared columns, then their {@link Pairing#rawColumns}. */
    public List<ColumnPair> hashed() {
        return hashedOf(pairing);
    }

    private static List<ColumnPair> hashedOf(Pairing pairing) {
        return Stream.concat(pairing.pairs().stream(), pairing.rawColumns().stream())
                .toList();
    }

    public List<Side> sides() {
        return List.of(source, target);
    }

    public <T> T option(TableOption<T> option) {
        return spec.options().get(option);
    }

    public Depth depth() {
        return Depth.of(spec.options());
    }

    public boolean isInOneWarehouse() {
        return source.warehouse().equals(target.warehouse());
    }
    /** What one side's reader has to say, once it has accounted for so many rows. */
    public Reading reading(Role role, long rows) {
        Set<String> underPolicy = sides().get(role.index()).relation().maskedColumns();
        String hidden = pairing.hidden().stream()
                .filter(pair -> underPolicy.contains(pair.on(role).name()))
                .map(ColumnPair::name)
                .collect(joining(", "));
        Stream<String> masked = hidden.isEmpty()
                ? Stream.empty()
                : Stream.of("a masking policy may hide the values of " + hidden
                        + ". Exclude such columns, or read them in a role that the policy exempts");
        return new Reading(
                rows, Stream.concat(masked, unseenOn(sides().get(role.index()))).toList());
    }

    private Stream<String> unseenOn(Side side) {
        return side.relation().unseen().stream()
                .filter(unseen -> unseen.behind() == null
                        || columns().stream()
                                .map(pair -> pair.on(side.role()))
                                .anyMatch(column -> column.name()
                                                .equals(unseen.behind().name())
                                        && column.type().equals(unseen.behind().type())))
                .filter(unseen -> !(unseen.isRolesView() && option(TableOption.VISIBLE_ROWS_ONLY)))
                .map(Unseen::clause);
    }
    /** What a reader of the result should know. */
    public List<String> warnings(long sourceRows, long targetRows) {
        List<String> warnings = new ArrayList<>(spec.warnings());
        warnings.addAll(inputs.warnings());
        warnings.addAll(spec.options().expiredRules());
        if (sourceRows == 0 && targetRows == 0) {
            warnings.add(isOfSomeKeys() ? "Neither side has any of these keys." : "Both sides are empty.");
        }
        if (!pairing.hidden().isEmpty()) {
            warnings.add(pairing.hidden().stream()
                    .map(ColumnPair::name)
                    .collect(joining(", ", "These columns are under a masking policy: ", ".")));
        }
        return warnings;
    }

    public Details details(
            Coverage coverage,
            List<String> warnings,
            Map<String, Long> rules,
            List<String> queryIds,
            List<String> statements,
            CellValues values) {
        return new Details(
                scope(coverage),
                pairing.findings(),
                warnings,
                depth().rows() ? hashing.strategy() : null,
                rules,
                queryIds,
                statements,
                values);
    }

    private Scope scope(Coverage coverage) {
        Map<String, String> options =
                new TreeMap<>(disclosure.options(spec.options().recorded()));
        inputs.assumedEncoding().ifPresent(encoding -> options.put("encoding", encoding + " (assumed)"));
        if (spec.files().size() > Scope.LISTED_FILES) {
            options.put(Scope.MORE_FILES, String.valueOf(spec.files().size() - Scope.LISTED_FILES));
        }
        if (spec.load() != null && spec.load().replacedAll()) {
            options.put(Scope.FULL_REFRESH, "true");
        }
        inputs.loads().stream().limit(1).map(LedgerEntry::details).forEach(load -> {
            // The load has read the files already, by options of its own.
            options.keySet().removeAll(List.of(TableOption.TIMEZONE.key(), TableOption.CSV.key()));
            Optional.ofNullable(load.vacated())
                    .ifPresent(vacated -> options.put(
                            Scope.ALSO_CHECKED,
                            vacated.where() == null ? "the deleted keys are gone" : "the replaced rows are gone"));
        });
        Scope.Part part = coverage instanceof Coverage.WholeTable ? Scope.Part.WHOLE_TABLE : Scope.Part.LOADED_ROWS;
        return new Scope(
                depth().sample().isPresent()
                        ? Scope.Part.SAMPLE
                        : isOfSomeKeys() ? Scope.Part.KEYS : partitions != null ? Scope.Part.PARTITIONS : part,
                inputs.filter(),
                pairing.excluded(),
                spec.files().stream().limit(Scope.LISTED_FILES).toList(),
                partitions == null ? List.of() : disclosure.partitions(partitions),
                inputs.arePinned(),
                options);
    }

    /** The statements so far, with the option show-sql. */
    public List<String> statementsOf(QueryContext context) {
        return option(TableOption.SHOW_SQL) ? shown(context.statements()) : List.of();
    }

    /** SQL about these sides, as far as a result may show it. */
    public List<String> shown(List<String> statements) {
        return isOfSomeKeys() && !statements.isEmpty()
                ? List.of("-- The SQL is withheld, because it lists every key that was checked.")
                : disclosure.sql(statements, partitions != null);
    }

    private boolean isOfSomeKeys() {
        return option(TableOption.ONLY_KEYS).isPresent();
    }

    @Override
    public void close() {
        inputs.close();
    }
}

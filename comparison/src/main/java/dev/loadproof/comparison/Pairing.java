package dev.loadproof.comparison;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.model.ComparisonSpec;
import dev.loadproof.model.Role;
import dev.loadproof.model.option.ColumnSelector;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.outcome.Finding;
import dev.loadproof.warehouse.Relation;
import dev.loadproof.warehouse.types.Column;
import dev.loadproof.warehouse.types.Domain;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Which columns are compared with which, which are left out, and how the two declarations differ. */
public final class Pairing {
    private final ComparisonSpec spec;
    private final Selection selection;
    private final List<ColumnPair> all = new ArrayList<>();
    private final List<ColumnPair> stored = new ArrayList<>();
    private final List<ColumnPair> pairs;
    private final Set<String> excluded = new LinkedHashSet<>();
    private final List<ColumnPair> hidden = new ArrayList<>();
    private final List<Finding> findings = new ArrayList<>();
    private final List<List<Column>> unpaired;
    private final boolean creditsRules;

    /** Without {@code creditsRules}, rows that a normalize rule makes equal are simply equal, and need not be read. */
    Pairing(ComparisonSpec spec, Side sourceSide, Side targetSide, boolean creditsRules) {
        this.creditsRules = creditsRules;
        this.spec = spec;
        Relation source = sourceSide.relation();
        Relation target = targetSide.relation();
        selection = new Selection(spec, source, target);
        selection.requireOwnRulesToApply();
        pairUp(source, target);
        List<String> sourceOnly = keptAlone(source, Role.SOURCE);
        List<String> targetOnly = keptAlone(target, Role.TARGET);
        unpaired = List.of(columnsNamed(sourceOnly, source), columnsNamed(targetOnly, target));
        pairs = Normalizing.applied(
                spec.options().get(TableOption.NORMALIZE), selection, stored, sourceSide, targetSide);
        sourceOnly.forEach(name -> findings.add(onOneSide(name, Role.SOURCE)));
        if (spec.load() != null) {
            // A load may leave columns to their defaults, and is judged by its values alone.
            excluded.addAll(targetOnly);
        } else {
            targetOnly.forEach(name -> findings.add(onOneSide(name, Role.TARGET)));
            compareDeclarations(source, target);
        }
        if (!Depth.of(spec.options()).schema()) {
            findings.replaceAll(Finding::asWarning);
        }
        if (pairs.isEmpty() && !fails()) {
            throw LoadproofException.invalid("Every column of " + spec.target()
                    + " is excluded or has no counterpart, so nothing could be proved. Exclude fewer.");
        }
    }

    private void pairUp(Relation source, Relation target) {
        Names<Column> sourceColumns = source.columnNames();
        Names<Column> targetColumns = target.columnNames();

        Names.pairUp(namesOf(source), namesOf(target), spec.options().get(TableOption.RENAME))
                .forEach((one, other) -> all.add(new ColumnPair(
                        sourceColumns.find(one).orElseThrow(),
                        targetColumns.find(other).orElseThrow())));
        List<Set<String>> dropped = List.of(named(source, TableOption.EXCLUDE), named(target, TableOption.EXCLUDE));
        List<Set<String>> wanted = List.of(included(source), included(target));
        for (ColumnPair pair : all) {
            Predicate<List<Set<String>>> isIn = names -> names.get(0).contains(pair.name())
                    || names.get(1).contains(pair.target().name());
            boolean isWanted = isIn.test(wanted) && !isIn.test(dropped);
            boolean isHidden = isWanted
                    && (source.maskedColumns().contains(pair.name())
                            || target.maskedColumns().contains(pair.target().name()));
            if (isHidden) {
                hidden.add(pair);
            }
            // A file's values would always differ from their masks.
            if (isWanted && !(isHidden && spec.load() != null)) {
                stored.add(pair);
            } else {
                excluded.add(pair.name());
            }
        }
    }

    private static List<Column> columnsNamed(List<String> names, Relation relation) {
        return relation.columns().stream()
                .filter(column -> names.contains(column.name()))
                .toList();
    }

    private static List<String> namesOf(Relation relation) {
        return relation.columns().stream().map(Column::name).toList();
    }

    private Set<String> named(Relation relation, TableOption<List<String>> option) {
        return Selection.named(relation, spec.options().get(option));
    }
    /** The key stays in, so that a change still shows as one. */
    private Set<String> included(Relation relation) {
        if (spec.options().get(TableOption.INCLUDE).isEmpty()) {
            return Set.copyOf(namesOf(relation));
        }
        Set<String> names = named(relation, TableOption.INCLUDE);
        if (!names.isEmpty()) {
            names.addAll(Selection.named(
                    relation, spec.options().get(TableOption.KEY).orElse(relation.primaryKey())));
        }
        return names;
    }

    private List<String> keptAlone(Relation relation, Role role) {
        Set<String> paired = all.stream().map(pair -> pair.on(role).name()).collect(Collectors.toSet());
        Set<String> dropped = named(relation, TableOption.EXCLUDE);
        Set<String> wanted = included(relation);
        List<String> kept = new ArrayList<>();
        for (String name : namesOf(relation)) {
            if (!paired.contains(name)) {
                (wanted.contains(name) && !dropped.contains(name) ? kept : excluded).add(name);
            }
        }
        return kept;
    }

    private static Finding onOneSide(String column, Role role) {
        return new Finding(column, Finding.Level.FAILURE, "Only the " + role + " has this column.");
    }

    private void compareDeclarations(Relation source, Relation target) {
        boolean lenient = spec.options().get(TableOption.SCHEMA) == TableOption.SchemaMode.LENIENT;
        for (int i = 0; i < stored.size(); i++) {
            ColumnPair pair = stored.get(i);
            boolean isConverted =
                    pair.domain() == Domain.TEXT_FORM && pairs.get(i).domain() != Domain.TEXT_FORM;
            if (source.declaresTypeOf(pair.source()) && target.declaresTypeOf(pair.target())) {
                TypeFindings.of(pair)
                        .map(finding -> lenient || isConverted ? finding.asWarning() : finding)
                        .ifPresent(findings::add);
            }
            if (source.origin() == Relation.Origin.TABLE
                    && target.origin() == Relation.Origin.TABLE
                    && pair.source().nullable() != pair.target().nullable()) {
                findings.add(new Finding(
                        pair.name(),
                        Finding.Level.WARNING,
                        "Only the " + (pair.source().nullable() ? Role.SOURCE : Role.TARGET) + " allows NULL."));
            }
        }
        lostPrimaryKey(source, target).ifPresent(findings::add);
        List<String> inSourceOrder =
                stored.stream().map(pair -> pair.target().name()).toList();
        if (!inSourceOrder.equals(namesOf(target).stream()
                .filter(Set.copyOf(inSourceOrder)::contains)
                .toList())) {
            findings.add(new Finding(null, Finding.Level.WARNING, "The columns are in a different order."));
        }
    }

    private Optional<Finding> lostPrimaryKey(Relation source, Relation target) {
        Set<String> expected = source.primaryKey().stream()
                .map(name -> among(all, name).map(pair -> pair.target().name()).orElse(name))
                .collect(Collectors.toSet());
        if (expected.isEmpty()
                || source.origin() != Relation.Origin.TABLE
                || target.origin() != Relation.Origin.TABLE
                || expected.equals(Set.copyOf(target.primaryKey()))) {
            return Optional.empty();
        }
        return Optional.of(new Finding(
                null,
                Finding.Level.WARNING,
                "The source has the primary key (" + String.join(", ", source.primaryKey()) + "), and the target has "
                        + (target.primaryKey().isEmpty()
                                ? "none."
                                : "(" + String.join(", ", target.primaryKey()) + ").")));
    }

    /** As they are compared, in the source's order. */
    public List<ColumnPair> pairs() {
        return pairs;
    }
    /** The columns that have a normalize rule, before it is applied. They tell whether the rule was needed for a row. */
    public List<ColumnPair> rawColumns() {
        return IntStream.range(0, pairs.size())
                .filter(i -> creditsRules && pairs.get(i).normalize() != null)
                .mapToObj(stored::get)
                .toList();
    }
    /** The positions of the compared columns that a rule is for. */
    public List<Integer> selectedBy(ColumnSelector selector) {
        Predicate<ColumnPair> selects = selection.of(selector);
        return IntStream.range(0, stored.size())
                .filter(i -> selects.test(stored.get(i)))
                .boxed()
                .toList();
    }

    /** The columns that have no counterpart, and are not left out. */
    public List<Column> onlyIn(Role role) {
        return unpaired.get(role.index());
    }

    public List<String> excluded() {
        return List.copyOf(excluded);
    }

    public List<Finding> findings() {
        return findings;
    }

    public boolean fails() {
        return findings.stream().anyMatch(Finding::fails);
    }
    /** The compared column that goes by this name on either side. */
    public Optional<ColumnPair> find(String name) {
        return among(pairs, name);
    }
    /** As above, but a column that is left out of the comparison will do. */
    Optional<ColumnPair> findAny(String name) {
        return find(name).or(() -> among(all, name));
    }

    private static Optional<ColumnPair> among(List<ColumnPair> pairs, String name) {
        return new Names<>(pairs, ColumnPair::name)
                .find(name)
                .or(() -> new Names<>(pairs, pair -> pair.target().name()).find(name));
    }

    /** The columns that a warehouse may show under a masking policy. */
    List<ColumnPair> hidden() {
        return hidden;
    }
}

package dev.loadproof.comparison;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.config.TableOption;
import dev.loadproof.config.TableOptions;
import dev.loadproof.warehouse.Relation;
import dev.loadproof.warehouse.types.Column;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Which columns are compared with which, which are left out, and how the two declarations differ. */
public final class Pairing {
    private final List<ColumnPair> pairs = new ArrayList<>();
    private final Set<String> excluded = new LinkedHashSet<>();
    private final List<Finding> findings = new ArrayList<>();

    Pairing(Task task, Relation source, Relation target) {
        List<String> sourceNames = keptNames(source, task.options());
        List<String> targetNames = keptNames(target, task.options());
        requireNamed(task, source, target);
        if (sourceNames.isEmpty() && targetNames.isEmpty()) {
            throw LoadproofException.invalid(
                    "Every column of " + task.target() + " is excluded, so nothing could be proved. Exclude fewer.");
        }
        Map<String, String> paired = Names.pairUp(sourceNames, targetNames);
        Names<Column> sourceColumns = source.columnNames();
        Names<Column> targetColumns = target.columnNames();
        paired.forEach((one, other) -> pairs.add(new ColumnPair(
                sourceColumns.find(one).orElseThrow(), targetColumns.find(other).orElseThrow())));

        Set<String> pairedTargets = Set.copyOf(paired.values());
        sourceNames.stream()
                .filter(name -> !paired.containsKey(name))
                .forEach(name -> findings.add(onOneSide(name, Role.SOURCE)));
        List<String> targetOnly = targetNames.stream()
                .filter(name -> !pairedTargets.contains(name))
                .toList();
        if (task.load() != null) {
            // A load may leave columns to their defaults, and is judged by its values alone.
            excluded.addAll(targetOnly);
            return;
        }
        targetOnly.forEach(name -> findings.add(onOneSide(name, Role.TARGET)));
        compareDeclarations(source.origin(), target.origin());
        if (!List.copyOf(paired.values())
                .equals(targetNames.stream().filter(pairedTargets::contains).toList())) {
            findings.add(new Finding(null, Finding.Level.WARNING, "The columns are in a different order."));
        }
    }

    private List<String> keptNames(Relation relation, TableOptions options) {
        Names<Column> columns = relation.columnNames();
        List<String> dropped = options.get(TableOption.EXCLUDE).stream()
                .flatMap(name -> columns.find(name).stream())
                .map(Column::name)
                .toList();
        dropped.stream()
                .filter(name -> excluded.stream().noneMatch(name::equalsIgnoreCase))
                .forEach(excluded::add);
        return relation.columns().stream()
                .map(Column::name)
                .filter(name -> !dropped.contains(name))
                .toList();
    }

    private static void requireNamed(Task task, Relation source, Relation target) {
        for (String name : task.options().own(TableOption.EXCLUDE)) {
            if (source.columnNames().find(name).isEmpty()
                    && target.columnNames().find(name).isEmpty()) {
                throw LoadproofException.invalid(
                        "exclude names \"" + name + "\", but neither " + task.source() + " nor " + task.target()
                                + " has such a column." + target.columnNames().suggestionFor(name));
            }
        }
    }

    private static Finding onOneSide(String column, Role role) {
        return new Finding(column, Finding.Level.FAILURE, "Only the " + role + " has this column.");
    }

    private void compareDeclarations(Relation.Origin source, Relation.Origin target) {
        for (ColumnPair pair : pairs) {
            if (source != Relation.Origin.INFERRED && target != Relation.Origin.INFERRED) {
                TypeFindings.of(pair).ifPresent(findings::add);
            }
            if (source == Relation.Origin.TABLE
                    && target == Relation.Origin.TABLE
                    && pair.source().nullable() != pair.target().nullable()) {
                findings.add(new Finding(
                        pair.name(),
                        Finding.Level.WARNING,
                        "Only the " + (pair.source().nullable() ? Role.SOURCE : Role.TARGET) + " allows NULL."));
            }
        }
    }

    /** In the source's order. */
    public List<ColumnPair> pairs() {
        return pairs;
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
        return new Names<>(pairs, ColumnPair::name)
                .find(name)
                .or(() -> new Names<>(pairs, pair -> pair.target().name()).find(name));
    }
}

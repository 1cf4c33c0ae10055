package dev.loadproof.comparison.cause;

import dev.loadproof.comparison.ColumnPair;
import dev.loadproof.comparison.Key;
import dev.loadproof.comparison.PreparedComparison;
import dev.loadproof.comparison.ReadTransactions;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.Role;
import dev.loadproof.model.outcome.CellValues;
import dev.loadproof.model.outcome.ChangedColumn;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Why one comparison's rows differ. It is fed every difference once, as canonical text, in memory that does not grow
 * with their number, and is then asked. Only {@link #diagnosis} is free of cell values.
 */
public final class Causes {

    private final PreparedComparison comparison;
    private final Key key;
    private final List<ColumnPair> columns;
    private final Map<Integer, ColumnDiagnoser> diagnosers = new TreeMap<>();
    private final Map<Surplus.Group, Surplus> surpluses = new EnumMap<>(Surplus.Group.class);

    public Causes(PreparedComparison comparison, Key key) {
        this.comparison = comparison;
        this.key = key;
        this.columns = comparison.columns();
    }

    /** Takes a changed cell that no rule excuses, by its position among the compared columns. */
    public void changed(int column, @Nullable String source, @Nullable String target) {
        diagnosers
                .computeIfAbsent(column, position -> new ColumnDiagnoser(columns.get(position)))
                .add(source, target);
    }

    /**
     * Takes a row of which one side has so many copies more than the other.
     *
     * @param isCopy whether the other side has the row too
     */
    public void surplus(Role side, List<@Nullable String> values, long copies, boolean isCopy) {
        if (copies > 0) {
            surpluses
                    .computeIfAbsent(
                            Surplus.Group.of(side, isCopy), group -> new Surplus(group, columns, key, this::mayShow))
                    .add(values, copies);
        }
    }

    /** Without a cause when no one pattern explains nine in ten of the column's changes. */
    public ChangedColumn diagnosis(int column, long changes) {
        Optional<ChangePattern> found =
                Optional.ofNullable(diagnosers.get(column)).flatMap(ColumnDiagnoser::pattern);
        return new ChangedColumn(
                columns.get(column).name(),
                changes,
                found.map(ChangePattern::cause).orElse(null),
                found.map(ChangePattern::detail).orElse(null));
    }

    /**
     * Sentences on where the added and removed rows concentrate. They cost a query for each kind of such rows, and hold
     * only if every difference was fed. Ask last: a query that fails may spoil the snapshot.
     */
    public List<String> patterns(ReadTransactions reads) {
        List<String> patterns = new ArrayList<>();
        try {
            for (Surplus surplus : surpluses.values()) {
                List<String> ofFiles = new WholeFiles(comparison, reads).behind(surplus);
                patterns.addAll(ofFiles.isEmpty() ? new Concentration(comparison, reads, surplus).describe() : ofFiles);
            }
        } catch (LoadproofException e) {
            // The verdict and its counts stand without this.
            patterns.add("the search for patterns among whole rows stopped: "
                    + comparison.disclosure().reasonOf(e));
        }
        return patterns;
    }

    /** YAML to paste under the table in loadproof.yml: a block for accept and one for normalize, where there are any. */
    public List<String> suggestedRules() {
        Map<String, StringBuilder> blocks = new TreeMap<>();
        diagnosers.forEach((position, evidence) -> {
            ColumnPair column = columns.get(position);
            for (SuggestedRule rule : evidence.rules(mayShow(column))) {
                blocks.computeIfAbsent(rule.option(), option -> new StringBuilder(option + ":"))
                        .append("\n  - ")
                        .append(rule.yaml(column.name()));
            }
        });
        return blocks.values().stream().map(StringBuilder::toString).toList();
    }

    /** Statements that show the differing rows, each under a comment that says where to run it. */
    public List<String> sql(List<CellValues.Row> listed) {
        if (diagnosers.isEmpty() && surpluses.isEmpty()) {
            return List.of();
        }
        RowQueries queries = new RowQueries(comparison, key, this::mayShow);
        // A load is compared with a part of its table, and the rest must not show as different.
        if (!comparison.isInOneWarehouse() || comparison.spec().load() != null) {
            return comparison.shown(queries.forListed(listed));
        }
        List<ColumnPair> shown = surpluses.isEmpty()
                ? diagnosers.keySet().stream().map(columns::get).toList()
                : columns;
        return comparison.shown(List.of(queries.forAll(shown)));
    }

    private boolean mayShow(ColumnPair column) {
        return comparison.disclosure().shows(column.name());
    }
}

package dev.loadproof.comparison.cause;

import dev.loadproof.comparison.ColumnPair;
import dev.loadproof.comparison.Key;
import dev.loadproof.comparison.PreparedComparison;
import dev.loadproof.comparison.ReadTransactions;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.Role;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.outcome.Cause;
import dev.loadproof.model.outcome.CellValues;
import dev.loadproof.model.outcome.ChangedColumn;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Why one comparison's rows differ. It is fed every difference once, as canonical text, in memory that does not grow
 * with their number, and is then asked. Only {@link #diagnosis} is free of cell values.
 */
public final class Causes {

    private final PreparedComparison comparison;
    private final Key key;
    private final List<ColumnPair> columns;
    private final Map<Integer, ChangedCells> changedColumns = new TreeMap<>();
    private final Map<Surplus.Group, Surplus> surpluses = new EnumMap<>(Surplus.Group.class);

    private @Nullable Census census;
    private Optional<KeyShift> keyShift = Optional.empty();

    public Causes(PreparedComparison comparison, Key key) {
        this.comparison = comparison;
        this.key = key;
        this.columns = comparison.columns();
    }

    /** Takes a changed cell that no rule excuses, by its position in the source's row. */
    public void changed(int column, List<@Nullable String> source, @Nullable String target) {
        ChangedCells cells = changedColumns.computeIfAbsent(
                column,
                position -> new ChangedCells(
                        columns.get(position),
                        new ColumnDiagnoser(columns.get(position)),
                        new ChangedPart(position, source, columns, key, this::mayShow)));
        cells.diagnoser().add(source.get(column), target);
        cells.part().add(source);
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
        if (keyShift.isPresent()) {
            return new ChangedColumn(
                    columns.get(column).name(),
                    changes,
                    Cause.TIME_SHIFT,
                    keyShift.get().detail());
        }
        Optional<ChangePattern> found = Optional.ofNullable(changedColumns.get(column))
                .flatMap(cells -> cells.diagnoser().pattern());
        return new ChangedColumn(
                columns.get(column).name(),
                changes,
                found.map(ChangePattern::cause).orElse(null),
                found.map(ChangePattern::detail).orElse(null));
    }

    /**
     * Sentences on where the differing rows concentrate. They cost a query for each kind of such rows, and hold
     * only if every difference was fed. Ask last: a query that fails may spoil the snapshot.
     */
    public List<String> patterns(ReadTransactions reads) {
        List<String> patterns = new ArrayList<>();
        try {
            List<ChangedCells> explained = changedColumns.values().stream()
                    .filter(cells -> cells.diagnoser().pattern().isPresent())
                    .toList();
            if (!explained.isEmpty()) {
                Census source = Census.of(
                        reads,
                        comparison.source(),
                        explained.stream()
                                .flatMap(cells -> cells.conditions().stream())
                                .toList());
                census = source;
                long removed = surpluses.values().stream()
                        .filter(surplus -> surplus.group().side == Role.SOURCE)
                        .mapToLong(Surplus::rows)
                        .sum();
                explained.forEach(cells -> cells.sentence(source, removed).ifPresent(patterns::add));
            }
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

    /**
     * The values with YAML to paste under the table in loadproof.yml, a block for each option, and with what trying it out
     * has shown. Ask after {@link #patterns}, and before {@link #diagnosis}, which a shifted key changes.
     */
    public CellValues withSuggestions(CellValues values, Trials trials) {
        keyShift = KeyShift.find(key.columns().isEmpty() ? columns : key.columns(), values.metrics(), trials);
        Map<String, StringBuilder> blocks = new TreeMap<>();
        BiConsumer<ColumnPair, List<SuggestedRule>> offer = (column, rules) ->
                rules.forEach(rule -> blocks.computeIfAbsent(rule.option(), option -> new StringBuilder(option + ":"))
                        .append("\n  - ")
                        .append(rule.yaml(column.name())));
        keyShift.ifPresentOrElse(
                shift -> offer.accept(shift.column(), shift.rules()),
                () -> changedColumns
                        .values()
                        .forEach(cells ->
                                offer.accept(cells.column(), cells.harmlessRules(comparison, census, trials))));
        List<String> patterns = new ArrayList<>(
                keyShift.map(shift -> List.of("column " + shift.detail() + " (" + Cause.TIME_SHIFT + ")"))
                        .orElse(values.patterns()));
        Renames.of(comparison, trials).forEach((from, to) -> {
            patterns.add("column " + from + " seems to be renamed: the target's " + to + " holds the same values");
            blocks.computeIfAbsent(TableOption.RENAME.key(), option -> new StringBuilder(option + ":"))
                    .append("\n  " + SuggestedRule.yamlName(from) + ": " + SuggestedRule.yamlName(to));
        });
        return new CellValues(
                values.rows(),
                values.metrics(),
                values.partitions(),
                patterns,
                blocks.values().stream().map(StringBuilder::toString).toList(),
                values.sql());
    }

    /** Statements that show the differing rows, each under a comment that says where to run it. */
    public List<String> sql(List<CellValues.Row> listed) {
        if (changedColumns.isEmpty() && surpluses.isEmpty()) {
            return List.of();
        }
        RowQueries queries = new RowQueries(comparison, key, this::mayShow);
        // A load is compared with a part of its table, and the rest must not show as different.
        if (!comparison.isInOneWarehouse() || comparison.spec().load() != null) {
            return comparison.shown(queries.forListed(listed));
        }
        List<ColumnPair> shown = surpluses.isEmpty()
                ? changedColumns.keySet().stream().map(columns::get).toList()
                : columns;
        return comparison.shown(List.of(queries.forAll(shown)));
    }

    private boolean mayShow(ColumnPair column) {
        return comparison.disclosure().shows(column.name());
    }
}

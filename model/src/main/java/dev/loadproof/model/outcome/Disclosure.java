package dev.loadproof.model.outcome;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.model.option.Accept;
import dev.loadproof.model.option.SqlText;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.option.TableOptions;
import dev.loadproof.model.reference.Wildcard;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The gate through which cell values, SQL and engines' error texts leave the core. It knows the masks, and whether
 * its reader may see values at all. What it cannot tell to be harmless, it hides.
 */
public final class Disclosure {
    public static final String MASK = "***";
    /** For a reader who may see rows, and for work that reads none. */
    public static final Disclosure EVERYTHING = new Disclosure(TableOptions.NONE, List.of(), true);
    /** For a reader who may see counts and names alone. */
    public static final Disclosure NO_VALUES = new Disclosure(TableOptions.NONE, List.of("*"), false);

    private final TableOptions options;
    private final List<String> names;
    private final List<Wildcard> masks;
    private final boolean listsValues;

    private Disclosure(TableOptions options, List<String> names, boolean listsValues) {
        this.options = options;
        this.names = names;
        this.masks = names.stream().map(Wildcard::new).toList();
        this.listsValues = listsValues;
    }

    /** A mask holds for both names of a renamed column, and for all that a select may have made of the column. */
    public static Disclosure of(TableOptions options) {
        Disclosure named =
                new Disclosure(options, options.get(TableOption.MASK), options.get(TableOption.MAX_DIFFERENCES) > 0);
        Disclosure renamed = named.alsoMasking(options.get(TableOption.RENAME).entrySet().stream()
                .filter(rename -> named.masks(rename.getKey()) || named.masks(rename.getValue()))
                .flatMap(rename -> Stream.of(rename.getKey(), rename.getValue()))
                .toList());
        return options.get(TableOption.SELECT).given().anyMatch(renamed::computesFromMasked)
                ? renamed.alsoMasking(List.of("*"))
                : renamed;
    }

    public Disclosure alsoMasking(List<String> columns) {
        return columns.isEmpty()
                ? this
                : new Disclosure(
                        options,
                        Stream.concat(names.stream(), columns.stream())
                                .distinct()
                                .toList(),
                        listsValues);
    }

    /** Every name and pattern that is masked. */
    public List<String> masks() {
        return names;
    }

    public boolean hidesAnything() {
        return !listsValues || !masks.isEmpty();
    }

    public boolean shows(String column) {
        return listsValues && !masks(column);
    }

    public boolean masks(String column) {
        return masks.stream().anyMatch(mask -> mask.matches(column));
    }

    /** Whether the SQL names a masked column, or takes whole rows. */
    public boolean readsMasked(String sql) {
        return readsMasked(sql, (before, after) -> false);
    }

    /** A column that stands alone in a select list keeps its name, and so its mask. */
    private boolean computesFromMasked(String select) {
        return readsMasked(select, (before, after) -> before.matches(",?|select|distinct") && after.matches(",?|from"));
    }

    private boolean readsMasked(String sql, BiPredicate<String, String> isHarmlessBetween) {
        List<String> tokens = masks.isEmpty() ? List.of() : SqlText.tokensOf(sql);
        IntFunction<String> at = index -> index < 0 || index >= tokens.size() ? "" : Names.fold(tokens.get(index));
        int depth = 0;
        for (int i = 0; i < tokens.size(); i++) {
            String token = at.apply(i);
            depth += token.equals("(") ? 1 : token.equals(")") ? -1 : 0;
            // The rows go by the alias t, and DuckDB's COLUMNS() takes columns by pattern.
            boolean isWholeRow = (token.equals("t")
                            && !at.apply(i + 1).equals(".")
                            && (depth > 0 || !at.apply(i - 1).matches("\\{.*|as")))
                    || (token.equals("*") && depth > 0 && at.apply(i - 1).equals("."))
                    || token.equals("columns")
                    || token.equals("union");
            String before = at.apply(at.apply(i - 1).equals(".") ? i - 3 : i - 1);
            if (isWholeRow || (masks(token) && (depth > 0 || !isHarmlessBetween.test(before, at.apply(i + 1))))) {
                return true;
            }
        }
        return false;
    }

    /** Only masks apply: whoever asks for every row has set the limit on the list aside. */
    public CellValues.Row row(
            CellValues.Change change,
            CellValues.@Nullable Duplicate duplicate,
            Map<String, @Nullable String> key,
            @Nullable Map<String, @Nullable String> source,
            @Nullable Map<String, @Nullable String> target) {
        CellValues.Row row = new CellValues.Row(change, duplicate, key, source, target);
        return masks.isEmpty()
                ? row
                : row.map(cells -> {
                    Map<String, @Nullable String> shown = new LinkedHashMap<>(cells);
                    shown.replaceAll((column, value) -> masks(column) ? MASK : value);
                    return shown;
                });
    }

    /** {@code computedFrom} has the names and the SQL that the measure reads; it is null for a count, which no mask hides. */
    public CellValues.Metric metric(CellValues.Metric measured, @Nullable List<String> computedFrom) {
        boolean isShown = computedFrom == null
                || (listsValues
                        && (measured.column() != null || masks.isEmpty())
                        && computedFrom.stream().noneMatch(text -> masks(text) || readsMasked(text)));
        return new CellValues.Metric(
                measured.ofPartition(),
                measured.ofPartition() ? partition(measured.partition()) : null,
                measured.column(),
                measured.name(),
                isShown ? measured.source() : MASK,
                isShown ? measured.target() : MASK,
                measured.equal(),
                measured.declared());
    }

    public boolean showsPartitions() {
        return listsValues
                && options.get(TableOption.PARTITION_BY)
                        .filter(by -> masks(by) || readsMasked(by))
                        .isEmpty();
    }

    public @Nullable String partition(@Nullable String value) {
        return showsPartitions() ? value : MASK;
    }

    public List<@Nullable String> partitions(List<@Nullable String> values) {
        return values.stream().<@Nullable String>map(this::partition).toList();
    }

    /** Options as a scope records them. A list of partitions to sample is made of their values. */
    public Map<String, String> options(Map<String, String> recorded) {
        Map<String, String> shown = new TreeMap<>(recorded);
        shown.computeIfPresent(
                TableOption.SAMPLE_PARTITIONS.key(),
                (key, sample) -> showsPartitions() || !sample.contains("[") ? sample : MASK);
        return shown;
    }

    /** How a result names a rule that applies to the column. */
    public String rule(Accept rule, String column) {
        return masks(column) && rule instanceof Accept.Values
                ? "accept " + rule.columns() + ": " + MASK
                : rule.toString();
    }

    /** Statements about some partitions of a table hold the values of those. */
    public List<String> sql(List<String> statements, boolean namePartitions) {
        return statements.isEmpty() || !namePartitions || showsPartitions()
                ? statements
                : List.of("-- The SQL is withheld, because it names partitions whose values are hidden.");
    }

    /**
     * For outcomes, logs and alerts. An error about a name quotes that name, and SQL that a user wrote can make a name
     * of any cell, as a cast to PostgreSQL's regclass does.
     */
    public String reasonOf(LoadproofException failure) {
        return hidesAnything() || !options.sql().isEmpty() ? failure.withoutEngineText() : failure.message();
    }

    /** For whoever supplied the data, and so may be told which value is at fault. */
    public String detailOf(LoadproofException failure) {
        return hidesAnything() ? reasonOf(failure) : failure.detail();
    }
}

package dev.loadproof.comparison;

import static java.util.Objects.requireNonNull;

import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.Relation;
import dev.loadproof.warehouse.Warehouse;
import dev.loadproof.warehouse.Warehouses;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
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
        Inputs inputs)
        implements AutoCloseable {
    private static final int LISTED_FILES = 100;
    private static final List<TableOption<?>> RECORDED = List.of(
            TableOption.INCLUDE,
            TableOption.RENAME,
            TableOption.SELECT,
            TableOption.TIMEZONE,
            TableOption.SCHEMA,
            TableOption.LEVELS,
            TableOption.TOLERANCE,
            TableOption.PARTITION_BY,
            TableOption.SAMPLE_PARTITIONS,
            TableOption.MASK,
            TableOption.STRICT_KEY,
            TableOption.STOP_AFTER,
            TableOption.RECHECK,
            TableOption.CSV);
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
            List<Side> sides = inputs.open();
            Side source = sides.get(0);
            Side target = sides.get(1);
            Pairing pairing = new Pairing(spec, source, target);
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
                    inputs);
            return spec.partitions() == null ? whole : whole.limitedTo(spec.partitions());
        } catch (RuntimeException e) {
            inputs.close();
            throw e;
        }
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
                        inputs);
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
    /** The reason why finding no difference would prove nothing. */
    public Optional<String> whyUnproven() {
        List<String> hidden = pairing.hidden();
        return depth().shortfall()
                .or(() -> hidden.isEmpty()
                        ? Optional.empty()
                        : Optional.of("a masking policy may hide the values of " + String.join(", ", hidden)
                                + ". Exclude such columns, or compare a view that has no policy"))
                .map(reason -> "No difference was found, but " + reason + ".");
    }
    /** What a reader of the result should know. */
    public List<String> warnings(long sourceRows, long targetRows) {
        List<String> warnings = new ArrayList<>(inputs.warnings());
        if (sourceRows == 0 && targetRows == 0) {
            warnings.add("Both sides are empty.");
        }
        if (!pairing.hidden().isEmpty()) {
            warnings.add("These columns are under a masking policy: " + String.join(", ", pairing.hidden()) + ".");
        }
        return warnings;
    }

    public Extent extent(Coverage coverage) {
        String label = depth().sample().isPresent() ? "SAMPLE" : partitions != null ? "PARTITIONS" : coverage.label();
        return new Extent(
                label,
                inputs.filter(),
                pairing.excluded(),
                spec.files().stream().limit(LISTED_FILES).toList(),
                partitions == null
                        ? List.of()
                        : partitions.stream()
                                .map(partitioning.orElseThrow()::shown)
                                .toList(),
                inputs.arePinned(),
                spec.options().written(RECORDED));
    }

    @Override
    public void close() {
        inputs.close();
    }
}

package dev.loadproof.diff;

import dev.loadproof.comparison.ComparisonSpec;
import dev.loadproof.comparison.PreparedComparison;
import dev.loadproof.comparison.Workers;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.diff.rows.MismatchKind;
import dev.loadproof.model.Role;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.schemas.ComparisonRef;
import dev.loadproof.schemas.EventSink;
import dev.loadproof.schemas.events.MismatchExplained;
import dev.loadproof.schemas.events.TableMismatched;
import dev.loadproof.schemas.events.internal.RowDifference;
import dev.loadproof.warehouse.QueryContext;
import dev.loadproof.warehouse.Warehouses;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/** The stage that gives every mismatch its final outcome: explained, or cleared if the fingerprint's alarm was false. */
public final class Explainer {
    private final Warehouses warehouses;
    private final int atOnce;
    private final @Nullable BiConsumer<ComparisonRef, RowDifference> everyDifference;

    public Explainer(Warehouses warehouses, int atOnce) {
        this(warehouses, atOnce, null);
    }
    /** {@code everyDifference} gets each differing row, uncut, however many there are. */
    public Explainer(
            Warehouses warehouses, int atOnce, @Nullable BiConsumer<ComparisonRef, RowDifference> everyDifference) {
        this.warehouses = warehouses;
        this.atOnce = atOnce;
        this.everyDifference = everyDifference;
    }
    /** The sink is called from several threads. Mismatches with the same task are explained once. */
    public void explain(List<TableMismatched> mismatches, Predicate<ComparisonRef> stopped, EventSink sink) {
        Map<String, List<TableMismatched>> bySpec = mismatches.stream()
                .collect(Collectors.groupingBy(TableMismatched::getTask, LinkedHashMap::new, Collectors.toList()));
        Workers.forEach(List.copyOf(bySpec.values()), atOnce, same -> {
            List<ComparisonRef> askers = same.stream().map(ComparisonRef::of).toList();
            List<SpecificRecord> events =
                    explanationOf(same.get(0), () -> askers.stream().allMatch(stopped));
            for (ComparisonRef asker : askers) {
                List<SpecificRecord> own = asker.equals(askers.get(0))
                        ? events
                        : events.stream().map(asker::adopt).toList();
                // Rows first: an outcome that a crash parted from its rows would never be complete.
                sink.send(own.subList(0, own.size() - 1));
                sink.send(own.get(own.size() - 1));
            }
        });
    }
    /** Chunks of evidence, and last the outcome. */
    private List<SpecificRecord> explanationOf(TableMismatched mismatch, BooleanSupplier stopped) {
        ComparisonRef subject = ComparisonRef.of(mismatch);
        try {
            ComparisonSpec spec = ComparisonSpec.fromJson(mismatch.getTask());
            if (spec.absent() != null) {
                MismatchExplained explained = subject.newOutcome(MismatchExplained::new, mismatch.getReadAt());
                explained.setKinds(List.of(
                        (spec.absent() == Role.TARGET ? MismatchKind.MISSING_TABLE : MismatchKind.EXTRA_TABLE).name()));
                return List.of(explained);
            }
            QueryContext context =
                    new QueryContext(subject.runId(), spec.options().get(TableOption.TIME_LIMIT), stopped);
            try {
                return investigate(mismatch, spec, context);
            } catch (LoadproofException e) {
                if (!spec.hasLostItsPins(e, warehouses)) {
                    throw e;
                }
                return investigate(mismatch, spec.unpinned(), context);
            }
        } catch (RuntimeException e) {
            LoadproofException failure = LoadproofException.from(e);
            return List.of(subject.brokenOff(stopped.getAsBoolean(), failure.message(), failure.isOutage()));
        }
    }

    private List<SpecificRecord> investigate(TableMismatched mismatch, ComparisonSpec spec, QueryContext context) {
        context.check();
        ComparisonRef subject = ComparisonRef.of(mismatch);
        BiConsumer<ComparisonRef, RowDifference> listener = everyDifference;
        try (PreparedComparison comparison = PreparedComparison.prepare(spec, warehouses)) {
            return new Investigation(
                            mismatch,
                            comparison,
                            context,
                            warehouses.scratch(),
                            listener == null ? null : row -> listener.accept(subject, row))
                    .events();
        }
    }
}

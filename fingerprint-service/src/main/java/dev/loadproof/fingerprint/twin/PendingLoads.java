package dev.loadproof.fingerprint.twin;

import static java.util.Objects.requireNonNull;

import dev.loadproof.configuration.Config;
import dev.loadproof.configuration.Pair;
import dev.loadproof.fingerprint.plan.Plan;
import dev.loadproof.model.ComparisonRef;
import dev.loadproof.model.ComparisonSpec;
import dev.loadproof.model.Role;
import dev.loadproof.model.ScanRequest;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.option.TableOptions;
import dev.loadproof.model.outcome.Outcome;
import dev.loadproof.model.reference.Reference;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.model.run.LoadEvent;
import dev.loadproof.platform.events.OutcomeWriter;
import dev.loadproof.platform.events.Signals;
import dev.loadproof.schemas.events.internal.Signal;
import dev.loadproof.warehouse.PartitionSql;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/** Hands the comparison that a load calls for to the coordinator, with what it must know to wait for the twin. */
public final class PendingLoads {

    private PendingLoads() {}

    public static Signal of(ScanRequest request, Plan plan, Config config, Instant now) {
        ComparisonSpec spec = request.spec();
        TableOptions options = spec.options();
        Duration settle = options.get(TableOption.SETTLE);
        // A retry asks how the whole table stands now.
        if (!(plan.request().origin() instanceof LoadEvent load)
                || plan.request().attempt() > 1) {
            return CoordinatorEvents.signalOf(new PendingLoad(request, null, now, null, settle, null, null, false));
        }
        TableReference loaded = plan.loadedTable();
        Role side = plan.wasLoaded(spec.source()) ? Role.SOURCE : Role.TARGET;
        boolean hasTwin = spec.side(side.other()) instanceof TableReference;
        Instant deadline = options.get(TableOption.WAIT_FOR_TWIN)
                .filter(wait -> hasTwin && load.batchId() != null)
                .map(now::plus)
                .orElse(null);
        Optional<String> by = options.get(TableOption.PARTITION_BY);
        List<@Nullable String> partitions = load.partitions();
        boolean isPartial = by.isPresent()
                && by.equals(config.partitionByOf(loaded))
                && !load.replacedAll()
                && partitions != null
                && !partitions.isEmpty()
                && partitions.size() <= PartitionSql.MOST_VALUES;
        return CoordinatorEvents.signalOf(new PendingLoad(
                request,
                side,
                now,
                deadline,
                settle,
                isPartial ? partitions : null,
                CoordinatorEvents.pinOf(load.queryId(), load.committedAt()),
                false));
    }

    /**
     * The signals that a waiting load calls for under this configuration: none while its pair still waits for its twin.
     * Otherwise it goes to a pair of the same tables that does, or is cancelled.
     */
    public static List<Signal> following(PendingLoad load, Config config, Instant now) {
        ComparisonRef ref = load.ref();
        List<String> pairs = config.pairs().stream()
                .filter(pair -> waitsFor(pair, load.request().spec()))
                .map(pair -> requireNonNull(pair.name()))
                .toList();
        if (pairs.contains(ref.pair())) {
            return List.of();
        }
        if (pairs.isEmpty()) {
            return List.of(Signals.toPairOf(
                    ref,
                    OutcomeWriter.eventOf(Outcome.noProof(
                            ref,
                            Outcome.Why.CANCELLED,
                            "The pair " + ref.pair() + " no longer waits for " + load.twin()
                                    + " in loadproof.yml, and no other does.")),
                    now));
        }
        // Under the old pair's key, the same arrival says that it has left.
        Signal arrival = CoordinatorEvents.signalOf(load.under(pairs.get(0)));
        return List.of(arrival, Signals.toPairOf(ref, (SpecificRecord) arrival.getBody(), now));
    }

    private static boolean waitsFor(Pair pair, ComparisonSpec spec) {
        List<String> tables = spec.tables().stream().map(TableReference::table).toList();
        return mayName(pair.source(), spec.source())
                && mayName(pair.target(), spec.target())
                && tables.stream().noneMatch(pair::excludes)
                && pair.optionsFor(tables).get(TableOption.WAIT_FOR_TWIN).isPresent();
    }

    private static boolean mayName(Reference configured, Reference side) {
        return configured instanceof TableReference named
                && side instanceof TableReference table
                && named.mayName(table);
    }
}

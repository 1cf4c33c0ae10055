package dev.loadproof.fingerprint.twin;

import dev.loadproof.configuration.Config;
import dev.loadproof.fingerprint.plan.Plan;
import dev.loadproof.model.ComparisonSpec;
import dev.loadproof.model.Role;
import dev.loadproof.model.ScanRequest;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.option.TableOptions;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.model.run.LoadEvent;
import dev.loadproof.platform.events.RequestEvents;
import dev.loadproof.platform.events.Signals;
import dev.loadproof.schemas.events.internal.Arrival;
import dev.loadproof.schemas.events.internal.Signal;
import dev.loadproof.warehouse.PartitionSql;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Hands the comparison that a load calls for to the coordinator, with what it must know to wait for the twin. */
public final class PendingLoads {
    private PendingLoads() {}

    public static Signal of(ScanRequest request, Plan plan, Config config, Instant now) {
        ComparisonSpec spec = request.spec();
        TableOptions options = spec.options();
        Arrival.Builder arrival = Arrival.newBuilder()
                .setRequest(RequestEvents.of(request))
                .setArrivedAt(now)
                .setSettleMillis(options.get(TableOption.SETTLE).toMillis());

        // A retry asks how the whole table stands now.
        if (plan.request().origin() instanceof LoadEvent load && plan.request().attempt() == 1) {
            TableReference loaded = plan.loadedTable();
            Role side = plan.wasLoaded(spec.source()) ? Role.SOURCE : Role.TARGET;
            boolean hasTwin = spec.side(side.other()) instanceof TableReference;
            arrival.setSide(side.name())
                    .setQueryId(load.queryId())
                    .setCommittedAt(load.committedAt())
                    .setDeadline(options.get(TableOption.WAIT_FOR_TWIN)
                            .filter(wait -> hasTwin && load.batchId() != null)
                            .map(now::plus)
                            .orElse(null));
            Optional<String> by = options.get(TableOption.PARTITION_BY);
            List<@Nullable String> partitions = load.partitions();
            if (by.isPresent()
                    && by.equals(config.partitionByOf(loaded))
                    && !load.replacedAll()
                    && partitions != null
                    && !partitions.isEmpty()
                    && partitions.size() <= PartitionSql.MOST_VALUES) {
                arrival.setPartitions(partitions);
            }
        }
        return Signals.toPairOf(request.ref(), arrival.build(), now);
    }
}

package dev.loadproof.fingerprint.twin;

import dev.loadproof.comparison.ComparisonSpec;
import dev.loadproof.configuration.Config;
import dev.loadproof.fingerprint.plan.Plan;
import dev.loadproof.fingerprint.plan.Planner;
import dev.loadproof.model.Role;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.option.TableOptions;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.schemas.ComparisonRef;
import dev.loadproof.schemas.Signals;
import dev.loadproof.schemas.events.TableLoaded;
import dev.loadproof.schemas.events.internal.Arrival;
import dev.loadproof.schemas.events.internal.ComparisonRequested;
import dev.loadproof.schemas.events.internal.Signal;
import dev.loadproof.warehouse.PartitionSql;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Words a planned comparison as an arrival in its pair's lane. */
public final class PendingLoads {
    private PendingLoads() {}

    public static Signal of(ComparisonRequested request, Plan plan, Config config, Instant now) {
        ComparisonSpec spec = plan.specOf(request);
        TableOptions options = spec.options();
        Arrival.Builder arrival = Arrival.newBuilder()
                .setRequest(request)
                .setArrivedAt(now)
                .setSettleMillis(options.get(TableOption.SETTLE).toMillis());
        TableLoaded load = plan.origin().load();
        // A retry asks how the whole table stands now.
        if (load != null && plan.attempt() == 1) {
            TableReference loaded = plan.loadedTable();
            Role side = loaded.equals(spec.source()) ? Role.SOURCE : Role.TARGET;
            boolean hasTwin = spec.side(side.other()) instanceof TableReference;
            arrival.setSide(side.name())
                    .setQueryId(load.getQueryId())
                    .setCommittedAt(load.getCommittedAt())
                    .setDeadline(options.get(TableOption.WAIT_FOR_TWIN)
                            .filter(wait -> hasTwin && load.getBatchId() != null)
                            .map(now::plus)
                            .orElse(null));
            Optional<String> by = options.get(TableOption.PARTITION_BY);
            List<String> partitions = load.getPartitions();
            if (by.isPresent()
                    && by.equals(config.partitionByOf(loaded))
                    && !Planner.replacedAll(load)
                    && partitions != null
                    && !partitions.isEmpty()
                    && partitions.size() <= PartitionSql.MOST_VALUES) {
                arrival.setPartitions(partitions);
            }
        }
        return Signals.toLaneOf(ComparisonRef.of(request), arrival.build(), now);
    }
}

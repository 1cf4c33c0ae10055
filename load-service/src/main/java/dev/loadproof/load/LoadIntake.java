package dev.loadproof.load;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.configuration.Config;
import dev.loadproof.model.ComparisonRef;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.model.run.LoadRequest;
import dev.loadproof.platform.control.Outages;
import dev.loadproof.platform.events.EventSink;
import dev.loadproof.platform.events.OutcomeReader;
import dev.loadproof.platform.events.OutcomeWriter;
import dev.loadproof.platform.events.PlanEvents;
import dev.loadproof.platform.events.Refs;
import dev.loadproof.platform.events.RequestEvents;
import dev.loadproof.platform.work.Placement;
import dev.loadproof.platform.work.Received;
import dev.loadproof.platform.work.WorkQueue;
import dev.loadproof.schemas.events.internal.LoadRequested;
import dev.loadproof.warehouse.Warehouses;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Feeds the loader from its topic. Loads into one table keep their order, and a slow one lets other tables' go by. */
record LoadIntake(Config config, Warehouses warehouses, Proofs proofs, EventSink sink) {
    private static final Logger LOG = LoggerFactory.getLogger(LoadIntake.class);
    private static final Duration SLOW = Duration.ofMillis(500);
    private static final Duration LONGEST_LOCK_WAIT = Duration.ofSeconds(3);

    /** The option time-limit is meant for comparisons, so it can only raise this. */
    private static final Duration LONGEST_LOAD = Duration.ofDays(1);

    static Placement placementOf(Received received) {
        TableReference table = TableReference.parseOne(((LoadRequested) received.event()).getTable());
        return placementOf(table, Names.fold(table.toString()));
    }

    private static Placement placementOf(TableReference table, @Nullable String order) {
        return new Placement(new WorkQueue(Names.fold(table.connection()), 1, 1, SLOW), table.toString(), "", 0, order);
    }

    /** Most outcomes end no proof, and need no warehouse. */
    static Placement placementOfOutcome(Received received) {
        ComparisonRef ref = Refs.of(received.event());
        return ref.loadId() == null || ref.source() == null || ref.pair() != null
                ? Placement.plain(received.event())
                : placementOf(TableReference.parseOne(ref.target()), null);
    }

    void load(Received received) {
        LoadRequest request = RequestEvents.in((LoadRequested) received.event());
        Duration timeLimit = config.optionsOf(TableReference.parseOne(request.table())).stream()
                .map(options -> options.get(TableOption.TIME_LIMIT))
                .max(Comparator.naturalOrder())
                .orElseThrow();
        // It grows, so that a steady stream of readers cannot keep out a load that needs its table to itself.
        Duration lockWait = ObjectUtils.min(
                LONGEST_LOCK_WAIT,
                Outages.LOCK_WAIT.plus(received.lastedAt(Instant.now()).dividedBy(10)));
        Loader.Ended ended = loaderOn(warehouses.within(ObjectUtils.max(timeLimit, LONGEST_LOAD), lockWait))
                .load(request, step -> {}, Optional::empty);
        Optional<String> earlier = received.obstacle();
        // The wait for the last load's proof counts as a lock, and comes on top.
        if (ended instanceof Loader.Failed load
                && load.outcome().isOutage()
                && Outages.retry(
                        received,
                        load.outcome(),
                        config.fingerprint().retryFor(),
                        timeLimit.isZero() ? timeLimit : timeLimit.plus(config.waitForProof()))) {
            if (!received.obstacle().equals(earlier)) {
                sink.send(LoadSummary.without(
                                request, LoadState.PENDING, load.outcome().reason())
                        .toEvent(null));
            }
        } else {
            publish(ended);
        }
    }

    boolean end(Received received, LoadproofException failure) {
        publish(loaderOn(warehouses).failed(RequestEvents.in((LoadRequested) received.event()), failure));
        return true;
    }

    private Loader loaderOn(Warehouses limited) {
        return new Loader(config, limited, config.fileRoots(), proofs);
    }

    private void publish(Loader.Ended ended) {
        if (ended instanceof Loader.Committed load) {
            sink.send(RequestEvents.of(load.event()));
            sink.send(load.summary().toEvent(load.event()));
        } else if (ended instanceof Loader.Failed load) {
            LOG.warn(
                    "Load {} failed: {}",
                    load.summary().loadId(),
                    load.outcome().reason());
            sink.send(OutcomeWriter.eventOf(load.outcome()));
            sink.send(PlanEvents.of(load.run()));
            sink.send(load.summary().toEvent(null));
        }
    }

    /** What is left undone after an outage, the table's next load clears. */
    void noteProof(Received received) {
        try {
            OutcomeReader.outcomeIn(received.event()).ifPresent(proofs::note);
        } catch (LoadproofException e) {
            if (e.isOutage()) {
                received.retryWithin(config.fingerprint().retryFor(), e.message());
            }
        }
    }
}

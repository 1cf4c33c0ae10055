package dev.loadproof.load;

import dev.loadproof.config.Json;
import dev.loadproof.configuration.Config;
import dev.loadproof.configuration.DatasetNames;
import dev.loadproof.load.lineage.LineageRuns;
import dev.loadproof.load.lineage.OutputMatcher;
import dev.loadproof.load.lineage.RunNote;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.model.run.LoadEvent;
import dev.loadproof.platform.control.Outages;
import dev.loadproof.platform.events.EventSink;
import dev.loadproof.platform.events.RequestEvents;
import dev.loadproof.platform.work.Received;
import dev.loadproof.schemas.events.internal.LineageNoted;
import dev.loadproof.warehouse.Warehouses;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.avro.specific.SpecificRecord;
import org.apache.commons.collections4.map.LRUMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Turns OpenLineage runs into loads. An event is first reduced to notes on a topic of ours, which keeps a run's beginning
 * across a restart, and lets the sender go without waiting for any warehouse.
 */
final class LineageIntake {
    private static final Logger LOG = LoggerFactory.getLogger(LineageIntake.class);
    private static final Duration CATALOG_LIMIT = Duration.ofSeconds(3);

    private final Config config;
    private final Warehouses warehouses;
    private final EventSink sink;
    private final LineageRuns runs = new LineageRuns();

    /** Only to spare work: a load that is announced again changes nothing. */
    private final Set<String> announced = Collections.newSetFromMap(new LRUMap<>(20_000));

    private final Set<DatasetNames.Dataset> logged = Collections.newSetFromMap(new LRUMap<>(20_000));

    LineageIntake(Config config, Warehouses warehouses, EventSink sink) {
        this.config = config;
        this.warehouses = warehouses.within(CATALOG_LIMIT, Outages.LOCK_WAIT);
        this.sink = sink;
    }

    LineageRuns runs() {
        return runs;
    }

    OutputMatcher newMatcher() {
        return new OutputMatcher(config, warehouses);
    }

    /** Returns once the notes would survive a crash. */
    void accept(List<RunNote> notes) {
        sink.send(eventsOf(notes));
    }

    static List<LineageNoted> eventsOf(List<RunNote> notes) {
        return notes.stream()
                .map(note -> new LineageNoted(note.runId(), Json.write(note)))
                .toList();
    }

    RunNote remember(SpecificRecord noted) {
        return runs.add(Json.read(((LineageNoted) noted).getNote(), RunNote.class));
    }

    synchronized void announce(List<Received> batch) {
        Map<String, RunNote> touched = new LinkedHashMap<>();
        batch.stream().map(received -> remember(received.event())).forEach(run -> touched.put(run.runId(), run));
        OutputMatcher matcher = newMatcher();
        Map<String, LoadEvent> loads = new LinkedHashMap<>();
        touched.values()
                .forEach(run -> run.written()
                        .flatMap(output -> tablesOf(output, matcher).stream())
                        .map(table -> LoadEvent.of(table, run.loadId(), run.batchId()))
                        .forEach(load -> loads.put(load.runId(), load)));
        loads.keySet().removeIf(announced::contains);
        sink.send(loads.values().stream().map(RequestEvents::of).toList());
        announced.addAll(loads.keySet());
    }

    private List<TableReference> tablesOf(RunNote.Output output, OutputMatcher matcher) {
        List<TableReference> tables = matcher.tablesOf(output);
        if (tables.isEmpty() && logged.add(output.dataset())) {
            LOG.info(
                    "The OpenLineage output {} is no table of a pair. loadproof lineage says why.",
                    Json.write(output.dataset()));
        }
        return tables;
    }
}

package dev.loadproof.platform.events;

import dev.loadproof.config.Json;
import dev.loadproof.model.ScanRequest;
import dev.loadproof.model.run.LoadEvent;
import dev.loadproof.model.run.LoadRequest;
import dev.loadproof.model.run.RunRequest;
import dev.loadproof.schemas.events.TableLoaded;
import dev.loadproof.schemas.events.internal.ComparisonRequested;
import dev.loadproof.schemas.events.internal.LoadRequested;
import dev.loadproof.schemas.events.internal.RunRequested;
import dev.loadproof.schemas.wire.Models;
import java.util.function.Supplier;

/** Requests and announced loads, to and from their events. Options travel as the JSON object that a request gave. */
public final class RequestEvents {
    static {
        Models.trust();
    }

    private RequestEvents() {}

    public static ComparisonRequested of(ScanRequest request) {
        ComparisonRequested event = Refs.stamped(new ComparisonRequested(), request.ref());
        event.setTask(SpecText.of(request.spec()));
        event.setEstimatedRows(request.estimatedRows());
        return event;
    }

    public static ScanRequest in(ComparisonRequested event) {
        return new ScanRequest(Refs.of(event), SpecText.specIn(event.getTask()), event.getEstimatedRows());
    }

    public static RunRequested of(RunRequest run) {
        return new RunRequested(
                run.runId(), run.requestedAt(), run.pair(), run.source(), run.target(), Json.write(run.options()));
    }

    public static RunRequest in(RunRequested event) {
        return new RunRequest(
                event.getRunId(),
                event.getRequestedAt(),
                event.getPair(),
                event.getSource(),
                event.getTarget(),
                Json.readObject(event.getOptions()));
    }

    public static LoadRequested of(LoadRequest load) {
        return new LoadRequested(
                load.loadId(),
                load.table(),
                load.merges() ? "MERGE" : "COPY",
                load.files(),
                load.batchId(),
                Json.write(load.options()));
    }

    public static LoadRequest in(LoadRequested event) {
        return new LoadRequest(
                event.getLoadId(),
                event.getTable(),
                event.getMode().equals("MERGE"),
                event.getFiles(),
                event.getBatchId(),
                Json.readObject(event.getOptions()));
    }

    public static TableLoaded of(LoadEvent load) {
        LoadEvent.Rows rows = load.rows();
        return new TableLoaded(
                load.table(),
                load.loadId(),
                load.batchId(),
                load.mode(),
                load.files(),
                load.partitions(),
                load.queryId(),
                load.committedAt(),
                rows.parsed(),
                rows.inserted(),
                rows.updated(),
                rows.skipped(),
                rows.rejected(),
                rows.deleted());
    }

    public static LoadEvent in(TableLoaded event, Supplier<String> idIfAbsent) {
        return new LoadEvent(
                event.getTable(),
                event.getLoadId() == null || event.getLoadId().isBlank() ? idIfAbsent.get() : event.getLoadId(),
                event.getBatchId(),
                event.getMode(),
                event.getFiles(),
                event.getPartitions(),
                event.getQueryId(),
                event.getCommittedAt(),
                new LoadEvent.Rows(
                        event.getRowsParsed(),
                        event.getRowsInserted(),
                        event.getRowsUpdated(),
                        event.getRowsSkipped(),
                        event.getRowsRejected(),
                        event.getRowsDeleted()));
    }
}

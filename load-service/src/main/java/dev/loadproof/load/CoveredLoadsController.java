package dev.loadproof.load;

import dev.loadproof.config.Setting;
import dev.loadproof.configuration.Config;
import dev.loadproof.load.announce.Coverage;
import dev.loadproof.model.Ids;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.model.run.LoadEvent;
import dev.loadproof.platform.events.EventSink;
import dev.loadproof.platform.events.RequestEvents;
import dev.loadproof.platform.http.Bodies;
import dev.loadproof.platform.http.Caller;
import dev.loadproof.warehouse.Listing;
import dev.loadproof.warehouse.Warehouses;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** Announces several tables under one load id. */
@RestController
record CoveredLoadsController(Config config, EventSink sink, Warehouses warehouses) {
    /** @param table as the request spelled it */
    record Announced(String table, String loadId, String runId) {}

    record Answer(List<Announced> announced, List<String> uncovered) {}

    /** Takes all that a tool has written. The tables that no pair covers make no result. */
    @PostMapping("/api/v1/loads/covered")
    @ResponseStatus(HttpStatus.ACCEPTED)
    Answer announce(InputStream body, Caller caller) throws IOException {
        Setting request = Setting.ofRequest(Bodies.text(body)).allowOnly("tables", "load-id", "batch-id", "dry-run");
        String loadId = request.find("load-id").map(Setting::text).orElseGet(Ids::random);
        Coverage coverage = new Coverage(config, warehouses);
        List<LoadEvent> loads = new ArrayList<>();
        Answer answer = new Answer(new ArrayList<>(), new ArrayList<>());
        for (String table : request.required("tables").texts()) {
            TableReference named = TableReference.parseOne(table);
            config.connection(named.connection());
            Optional<TableReference> covered = coverage.of(named);
            if (covered.isEmpty()) {
                answer.uncovered.add(table);
                continue;
            }
            LoadEvent load = LoadEvent.of(covered.get(), loadId, request.textOrNull("batch-id"));
            caller.requireTable(load.table());
            loads.add(load);
            answer.announced.add(new Announced(table, loadId, load.runId()));
        }
        if (!request.find("dry-run").map(Setting::flag).orElse(false)) {
            sink.send(loads.stream().map(RequestEvents::of).toList());
        }
        return answer;
    }

    /** Takes names and patterns, and announces each table as if it had been sent alone. */
    @PostMapping("/api/v1/loads/all")
    @ResponseStatus(HttpStatus.ACCEPTED)
    Answer announceAll(InputStream body, Caller caller) throws IOException {
        Setting request = Setting.ofRequest(Bodies.text(body)).allowOnly("tables", "load-id", "batch-id", "mode");
        String loadId = request.find("load-id").map(Setting::text).orElseGet(Ids::random);
        List<String> references = request.required("tables").texts();
        references.forEach(caller::requireTable);
        List<LoadEvent> loads = references.stream()
                .flatMap(this::tablesNamedBy)
                .distinct()
                .map(table -> new LoadEvent(
                        table.toString(),
                        loadId,
                        request.textOrNull("batch-id"),
                        request.textOrNull("mode"),
                        List.of(),
                        null,
                        null,
                        null,
                        LoadEvent.Rows.UNKNOWN))
                .toList();
        sink.send(loads.stream().map(RequestEvents::of).toList());
        return new Answer(
                loads.stream()
                        .map(load -> new Announced(load.table(), loadId, load.runId()))
                        .toList(),
                List.of());
    }

    private Stream<TableReference> tablesNamedBy(String reference) {
        TableReference named = TableReference.parse(reference);
        config.connection(named.connection());
        return named.isPattern()
                ? warehouses.get(named.connection()).list(named.database()).requireMatching(named).stream()
                        .map(Listing.Entry::table)
                : Stream.of(TableReference.parseOne(reference));
    }
}

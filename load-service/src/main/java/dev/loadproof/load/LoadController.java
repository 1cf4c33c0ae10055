package dev.loadproof.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadproof.config.Json;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Setting;
import dev.loadproof.configuration.Config;
import dev.loadproof.configuration.HttpSettings;
import dev.loadproof.configuration.RequestLimits;
import dev.loadproof.load.table.TableOperation;
import dev.loadproof.model.Ids;
import dev.loadproof.model.reference.FileReference;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.model.run.LoadEvent;
import dev.loadproof.model.run.LoadRequest;
import dev.loadproof.platform.events.EventSink;
import dev.loadproof.platform.events.RequestEvents;
import dev.loadproof.platform.http.Bodies;
import dev.loadproof.platform.http.Caller;
import dev.loadproof.schemas.events.internal.LoadStatusChanged;
import dev.loadproof.schemas.wire.TableLoadedJson;
import dev.loadproof.warehouse.Warehouses;
import dev.loadproof.warehouse.ledger.TableSnapshots;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.errors.SerializationException;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** A 202 is sent only after Kafka has acknowledged the request, so it survives a crash. */
@RestController
@RequestMapping("/api/v1/loads")
record LoadController(Config config, EventSink sink, LoadStatuses statuses, Loader loader, Warehouses warehouses) {

    @PostMapping
    ResponseEntity<Map<String, ?>> request(InputStream body, Caller caller) throws IOException {
        Map<String, @Nullable Object> json = Json.readObject(Bodies.text(body));
        caller.require(HttpSettings.TokenRole.RUN);
        caller.requireTable(Setting.ofRequest(json).required("table").text());
        return LoadRequests.isDryRun(json)
                ? ResponseEntity.ok(
                        Map.of("statements", loader.plan(LoadRequests.read(json, config, RequestLimits.of(config)))))
                : ResponseEntity.accepted().body(accept(json));
    }
    /** Answered at once, since it takes no files. */
    @PostMapping("/operations")
    TableOperation.Answer operate(InputStream body, Caller caller) throws IOException {
        Setting request = Setting.ofRequest(Bodies.text(body));
        TableOperation operation = TableOperation.in(request);
        caller.require(operation.onlyReads() ? HttpSettings.TokenRole.READ : HttpSettings.TokenRole.RUN);
        caller.requireTable(request.required("table").text());
        return operation.run(request, warehouses);
    }

    private Map<String, String> accept(Map<String, @Nullable Object> json) {
        // Before the files are looked for: a repeat of a finished load may come after they have gone.
        Setting asked = Setting.ofRequest(json);
        Optional<LoadSummary> known = asked.find("load-id")
                .map(Setting::text)
                .flatMap(statuses::find)
                .filter(load -> load.state() != LoadState.FAILED);
        if (known.isPresent()) {
            requireSameTable(
                    known.get(), TableReference.parseOne(asked.required("table").text()));
            if (known.get().state() == LoadState.COMPLETED) {
                loader.requireSameAsCommitted(LoadRequests.readRetry(json, config, RequestLimits.of(config)));
                return Map.of("loadId", known.get().loadId());
            }
        }
        LoadRequest request = LoadRequests.read(json, config, RequestLimits.of(config));
        LoadStatusChanged pending =
                LoadSummary.without(request, LoadState.PENDING, null).toEvent(null);
        sink.send(pending);
        statuses.note(pending);
        sink.send(RequestEvents.of(request));
        return Map.of("loadId", request.loadId());
    }

    private static void requireSameTable(LoadSummary known, TableReference asked) {
        if (!asked.mayName(TableReference.parse(known.table()))) {
            throw LoadproofException.invalid("The load id " + known.loadId() + " belongs to a load into "
                    + known.table() + ". Give each load an id of its own.");
        }
    }

    @GetMapping("/{id}")
    LoadSummary status(@PathVariable String id, Caller caller) {
        return statuses.find(id)
                .filter(load -> caller.mayTouch(load.table()))
                .map(load -> caller.has(HttpSettings.TokenRole.ROWS) ? load : load.withoutValues())
                .orElseThrow(() -> LoadproofException.notFound("No recent load through this service has the id " + id
                        + ". For its verdicts, ask /api/v1/results with loadId."));
    }

    @PostMapping("/completed")
    @ResponseStatus(HttpStatus.ACCEPTED)
    Map<String, String> announce(InputStream body, Caller caller) throws IOException {
        caller.require(HttpSettings.TokenRole.RUN);
        LoadEvent event;
        try {
            event = RequestEvents.in(TableLoadedJson.read(Bodies.text(body).getBytes(UTF_8)), Ids::random);
        } catch (SerializationException e) {
            throw LoadproofException.invalid(String.valueOf(e.getMessage()), e);
        }
        caller.requireTable(event.table());
        config.connection(TableReference.parseOne(event.table()).connection());
        RequestLimits.of(config).check(new FileReference(event.files()));
        sink.send(RequestEvents.of(config.disclosed(event)));
        return Map.of("loadId", event.loadId(), "runId", event.runId());
    }

    @GetMapping("/snapshots")
    Map<String, List<TableSnapshots.State>> snapshots(@RequestParam String table, Caller caller) {
        caller.requireTable(table);
        return Map.of("snapshots", TableSnapshots.listOf(TableReference.parseOne(table), warehouses));
    }
}

package dev.loadproof.load.announce;

import dev.loadproof.config.Setting;
import dev.loadproof.configuration.Config;
import dev.loadproof.model.Ids;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.model.run.LoadEvent;
import dev.loadproof.platform.events.EventSink;
import dev.loadproof.platform.events.RequestEvents;
import dev.loadproof.platform.http.Bodies;
import dev.loadproof.platform.http.Caller;
import dev.loadproof.warehouse.Warehouses;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** Takes all that a tool has written, and announces those tables that a pair covers. The others make no result. */
@RestController
public record CoveredLoadsController(Config config, EventSink sink, Warehouses warehouses) {
    /** @param table as the request spelled it */
    record Announced(String table, String loadId, String runId) {}

    record Answer(List<Announced> announced, List<String> uncovered) {}

    @PostMapping("/api/v1/loads/covered")
    @ResponseStatus(HttpStatus.ACCEPTED)
    Answer announce(InputStream body, Caller caller) throws IOException {
        Setting request = Setting.ofRequest(Bodies.text(body)).allowOnly("tables", "load-id", "batch-id");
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
        sink.send(loads.stream().map(RequestEvents::of).toList());
        return answer;
    }
}

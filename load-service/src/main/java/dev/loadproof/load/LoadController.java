package dev.loadproof.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadproof.config.Config;
import dev.loadproof.config.FileReference;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.RequestLimits;
import dev.loadproof.config.Setting;
import dev.loadproof.config.TableReference;
import dev.loadproof.platform.http.Bodies;
import dev.loadproof.schemas.EventSink;
import dev.loadproof.schemas.Ids;
import dev.loadproof.schemas.events.TableLoaded;
import dev.loadproof.schemas.events.internal.LoadRequested;
import dev.loadproof.schemas.events.internal.LoadStatusChanged;
import dev.loadproof.schemas.wire.TableLoadedJson;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.errors.SerializationException;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** A 202 is sent only after Kafka has acknowledged the request, so it survives a crash. */
@RestController
@RequestMapping("/api/v1/loads")
class LoadController {
    private final Config config;
    private final EventSink sink;
    private final LoadStatuses statuses;

    LoadController(Config config, EventSink sink, LoadStatuses statuses) {
        this.config = config;
        this.sink = sink;
        this.statuses = statuses;
    }

    @PostMapping
    @ResponseStatus(HttpStatus.ACCEPTED)
    Map<String, String> request(InputStream body) throws IOException {
        String json = Bodies.text(body);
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
                return Map.of("loadId", known.get().loadId());
            }
        }
        LoadRequested request = LoadRequests.read(json, config, config.fileRoots());
        LoadStatusChanged pending = new LoadStatusChanged(
                request.getLoadId(), request.getTable(), LoadState.PENDING.name(), null, List.of(), null);
        sink.send(pending);
        statuses.note(pending);
        sink.send(request);
        return Map.of("loadId", request.getLoadId());
    }

    private static void requireSameTable(LoadSummary known, TableReference asked) {
        if (!asked.mayName(TableReference.parse(known.table()))) {
            throw LoadproofException.invalid("The load id " + known.loadId() + " belongs to a load into "
                    + known.table() + ". Give each load an id of its own.");
        }
    }

    @GetMapping("/{id}")
    LoadSummary status(@PathVariable String id) {
        return statuses.find(id)
                .orElseThrow(() -> LoadproofException.notFound("No recent load through this service has the id " + id
                        + ". For its verdicts, ask /api/v1/results with loadId."));
    }

    @PostMapping("/completed")
    @ResponseStatus(HttpStatus.ACCEPTED)
    Map<String, String> announce(InputStream body) throws IOException {
        TableLoaded event;
        try {
            event = TableLoadedJson.read(Bodies.text(body).getBytes(UTF_8));
        } catch (SerializationException e) {
            throw LoadproofException.invalid(String.valueOf(e.getMessage()), e);
        }
        config.connection(TableReference.parseOne(event.getTable()).connection());
        RequestLimits.of(config).check(new FileReference(event.getFiles()));
        event.setLoadId(LoadRequests.idOrNew(event.getLoadId()));
        sink.send(event);
        return Map.of("loadId", event.getLoadId(), "runId", Ids.runOfLoad(event.getLoadId(), event.getTable()));
    }
}

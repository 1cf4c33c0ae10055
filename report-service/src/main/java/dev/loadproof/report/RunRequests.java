package dev.loadproof.report;

import dev.loadproof.config.Json;
import dev.loadproof.config.Setting;
import dev.loadproof.configuration.Config;
import dev.loadproof.configuration.RequestLimits;
import dev.loadproof.schemas.Ids;
import dev.loadproof.schemas.events.internal.RunRequested;
import java.time.Instant;
import java.util.List;

/** Checks a request for a run, whether it comes from the command line or over HTTP. */
public final class RunRequests {
    private static final List<String> WHAT = List.of("pair", "source", "target");

    private RunRequests() {}

    /** Refuses whatever can be seen to be wrong without opening a warehouse. */
    public static RunRequested read(String json, Config config, RequestLimits limits) {
        Setting request = Setting.ofRequest(json);
        String options = Json.write(request.plainMembers(request.members().keySet().stream()
                .filter(key -> !WHAT.contains(key))
                .toList()));
        RunRequested run = new RunRequested(
                Ids.random(),
                Instant.now(),
                request.textOrNull("pair"),
                request.textOrNull("source"),
                request.textOrNull("target"),
                options);
        limits.check(config.pairFor(run.getPair(), run.getSource(), run.getTarget(), options));
        return run;
    }
}

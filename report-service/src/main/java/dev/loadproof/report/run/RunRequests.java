package dev.loadproof.report.run;

import dev.loadproof.config.Setting;
import dev.loadproof.configuration.Config;
import dev.loadproof.configuration.RequestLimits;
import dev.loadproof.model.Ids;
import dev.loadproof.model.run.RunRequest;
import java.time.Instant;
import java.util.List;

/** Checks a request for a run, whether it comes from the command line or over HTTP. */
public final class RunRequests {
    private static final List<String> WHAT = List.of("pair", "source", "target");

    private RunRequests() {}

    /** Refuses whatever can be seen to be wrong without opening a warehouse. */
    public static RunRequest read(Setting request, Config config, RequestLimits limits) {
        RunRequest run = new RunRequest(
                Ids.random(),
                Instant.now(),
                request.textOrNull("pair"),
                request.textOrNull("source"),
                request.textOrNull("target"),
                request.plainMembers(request.members().keySet().stream()
                        .filter(key -> !WHAT.contains(key))
                        .toList()));
        limits.check(config.pairFor(run.origin()));
        return run;
    }
}

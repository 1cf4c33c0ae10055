package dev.loadproof.cli.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadproof.cli.client.Checks;
import dev.loadproof.cli.client.DifferencesFile;
import dev.loadproof.cli.client.UpClient;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Setting;
import dev.loadproof.configuration.Config;
import dev.loadproof.configuration.HttpSettings;
import dev.loadproof.configuration.RequestLimits;
import dev.loadproof.fingerprint.plan.Plan;
import dev.loadproof.fingerprint.plan.Planner;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.run.RunRequest;
import dev.loadproof.platform.http.Bodies;
import dev.loadproof.platform.http.Caller;
import dev.loadproof.report.result.Documents;
import dev.loadproof.report.result.Run;
import dev.loadproof.report.run.RunRequests;
import dev.loadproof.report.run.Runs;
import dev.loadproof.warehouse.Warehouses;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** Does for a command what it cannot do itself while this process holds a DuckDB file. Nothing of it is stored. */
@RestController
@RequestMapping("/api/v1/up")
record UpController(Config config, Warehouses warehouses, Runs runs) {
    @PostMapping("/check")
    Checks check(Caller caller) {
        caller.require(HttpSettings.TokenRole.RUN);
        caller.requireAllTables();
        return Checks.of(config, warehouses);
    }

    /** Every differing row would be too much for the topics, so the stages are chained here, as in a direct command. */
    @PostMapping("/differences")
    void differences(InputStream body, Caller caller, HttpServletResponse response) throws IOException {
        RequestLimits limits = RequestLimits.of(config);
        RunRequest request = RunRequests.read(Setting.ofRequest(Bodies.text(body)), config, limits);
        runs.check(request, caller);
        Plan plan = new Planner(config, warehouses, limits).plan(request.runId(), request.origin());
        plan.scans().stream()
                .filter(scan -> scan.spec().options().get(TableOption.MAX_DIFFERENCES) == 0)
                .findFirst()
                .ifPresent(scan -> {
                    throw LoadproofException.forbidden(
                            "No row of " + scan.ref().target()
                                    + " may leave the server: max-differences is 0 for it, or the request's SQL could show a masked column. Leave out that table or option.");
                });
        response.setContentType(MediaType.APPLICATION_NDJSON_VALUE);
        response.flushBuffer();
        OutputStream out = response.getOutputStream();
        Run run = DifferencesFile.linesOf(plan, config, warehouses, row -> send(new UpClient.Line(row, null), out));
        send(new UpClient.Line(null, run), out);
    }

    private static void send(UpClient.Line line, OutputStream out) {
        byte[] json = (Documents.JSON.writeValueAsString(line) + "\n").getBytes(UTF_8);
        try {
            synchronized (out) {
                out.write(json);
            }
        } catch (IOException e) {
            throw LoadproofException.invalid("The caller has stopped reading the differences.", e);
        }
    }
}

package dev.loadproof.cli.client;

import dev.loadproof.config.Json;
import dev.loadproof.config.Setting;
import dev.loadproof.configuration.Config;
import dev.loadproof.configuration.RequestLimits;
import dev.loadproof.fingerprint.estimate.Estimator;
import dev.loadproof.model.run.RunRequest;
import dev.loadproof.report.result.Documents;
import dev.loadproof.report.result.Prepared;
import dev.loadproof.report.result.Run;
import dev.loadproof.report.run.RunRequests;
import dev.loadproof.warehouse.Warehouses;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Prepares comparisons, in this process or on a server, and executes those that a server has prepared. */
public final class EstimateClient {
    private EstimateClient() {}

    public static Prepared prepare(Map<String, Object> request, Config config) {
        RunRequest run = RunRequests.read(Setting.ofRequest(request), config, RequestLimits.NONE);
        try (Warehouses warehouses = Warehouses.forReading(config.connections())) {
            return Prepared.only(new Estimator(config, warehouses, RequestLimits.NONE)
                    .estimate(run.origin())
                    .orThrow());
        }
    }

    public static Prepared prepare(Map<String, Object> request, RemoteClient server) {
        return Documents.JSON.treeToValue(server.reports().post("/runs/prepare", Json.write(request)), Prepared.class);
    }

    public static Run execute(String confirmation, RemoteClient server, Progress progress) {
        JsonNode started = server.reports().post("/runs/execute", Json.write(Map.of("confirmation", confirmation)));
        return server.awaitRun(started.path("runId").asString(), progress);
    }
}

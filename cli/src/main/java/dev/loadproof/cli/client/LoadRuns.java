package dev.loadproof.cli.client;

import dev.loadproof.config.LoadproofException;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Finds the run that checks a load. */
public record LoadRuns(Api reports, Api loads) {
    /** The id itself if it is a run's, or nothing's. */
    public String runIdFor(String id) {
        if (found(reports, "/runs/" + Api.escaped(id) + "?results=false").isPresent()) {
            return id;
        }
        // The load service knows only its own recent loads, and a failed one has no run there.
        return found(loads, "/loads/" + Api.escaped(id))
                .map(load -> load.path("runId"))
                .filter(JsonNode::isString)
                .map(JsonNode::asString)
                .orElseGet(() -> amongResults(id));
    }

    private String amongResults(String loadId) {
        List<String> runs = reports.get("/results?loadId=" + Api.escaped(loadId))
                .path("results")
                .valueStream()
                .map(result -> result.path("runId").asString())
                .distinct()
                .toList();
        if (runs.size() > 1) {
            throw LoadproofException.invalid(
                    "The load " + loadId + " has several runs. Name one of them: " + String.join(", ", runs) + ".");
        }
        return runs.isEmpty() ? loadId : runs.get(0);
    }

    private static Optional<JsonNode> found(Api api, String path) {
        try {
            return Optional.of(api.get(path));
        } catch (LoadproofException e) {
            if (e.category() != LoadproofException.Category.NOT_FOUND) {
                throw e;
            }
            return Optional.empty();
        }
    }
}

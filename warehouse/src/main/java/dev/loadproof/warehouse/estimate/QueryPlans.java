package dev.loadproof.warehouse.estimate;

import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Reads the trees that EXPLAIN gives as JSON. */
final class QueryPlans {
    private QueryPlans() {}

    static JsonNode parse(String json) {
        return JsonMapper.shared().readTree(json).path(0);
    }

    /** The node and all below it, parents first. */
    static Stream<JsonNode> nodes(JsonNode node, String children) {
        return Stream.concat(
                Stream.of(node), node.path(children).valueStream().flatMap(child -> nodes(child, children)));
    }
}

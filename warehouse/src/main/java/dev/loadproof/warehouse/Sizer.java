package dev.loadproof.warehouse;

import dev.loadproof.warehouse.types.Column;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Sizes a query from its plan, without running it. */
public interface Sizer {
    /** Fails as the query would for a wrong name or wrong SQL. {@code from} stands after FROM. */
    Size measure(String from, List<Column> columns);

    /** A node of a plan in JSON and all below it, parents first. */
    static Stream<JsonNode> nodes(JsonNode node, String children) {
        return Stream.concat(
                Stream.of(node), node.path(children).valueStream().flatMap(child -> nodes(child, children)));
    }
}

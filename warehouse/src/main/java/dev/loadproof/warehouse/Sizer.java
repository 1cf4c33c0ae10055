package dev.loadproof.warehouse;

import dev.loadproof.warehouse.types.Column;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Sizes a query from its plan, without running it. */
public interface Sizer {
    /** Fails as the query would for a wrong name or wrong SQL. {@code from} stands after FROM. */
    Size measure(String from, List<Column> columns);

    /** The plan that an EXPLAIN gives as JSON in one of its columns. */
    static JsonNode plan(Session session, String explain, int column) {
        return JsonMapper.shared().readTree(session.<String>one(explain, row -> row.getString(column)));
    }

    /** A node of a plan in JSON and all below it, parents first. */
    static Stream<JsonNode> nodes(JsonNode node, String children) {
        return Stream.concat(
                Stream.of(node), node.path(children).valueStream().flatMap(child -> nodes(child, children)));
    }
}

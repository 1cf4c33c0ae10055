package dev.loadproof.warehouse.snowflake;

import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.Sizer;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** What EXPLAIN says of a query. It needs no running warehouse. */
record QueryPlan(JsonNode json) {
    private static final String PART = "(\"(?:[^\"]|\"\")+\"|[\\w$]+)";
    private static final Pattern FULL_NAME = Pattern.compile(PART + "\\." + PART + "\\." + PART);

    static QueryPlan of(Session session, String select) {
        return new QueryPlan(Sizer.plan(session, "EXPLAIN USING JSON " + select, 1));
    }

    /** The steps whose operation ends so. */
    Stream<JsonNode> steps(String operation) {
        return json.path("Operations")
                .valueStream()
                .flatMap(JsonNode::valueStream)
                .filter(step -> step.path("operation").asString("").endsWith(operation));
    }

    static String objectOf(JsonNode step) {
        return step.path("objects").path(0).asString("");
    }

    static Optional<Place> tableOf(JsonNode scan) {
        return Optional.of(FULL_NAME.matcher(objectOf(scan)))
                .filter(Matcher::matches)
                .map(name -> new Place(
                        new Namespace(unquoted(name.group(1)), unquoted(name.group(2))), unquoted(name.group(3))));
    }

    private static String unquoted(String part) {
        return part.startsWith("\"") ? part.substring(1, part.length() - 1).replace("\"\"", "\"") : part;
    }
}

package dev.loadproof.testkit.snowflake;

import dev.loadproof.testkit.snowflake.Tokens.Token;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** What the loopback account knows of its tables and views beyond their columns. */
final class Shapes {
    /** {@code query} is empty for a table. The settings are named as SHOW TABLES names them. */
    record Shape(String kind, String body, List<Token> query, Map<String, String> settings) {
        Shape(String kind, String body, List<Token> query) {
            this(
                    kind,
                    body,
                    query,
                    new ConcurrentHashMap<>(Map.of("retention_time", "1", "change_tracking", "OFF", "cluster_by", "")));
        }
    }

    private final Map<List<String>, Shape> shapes = new ConcurrentHashMap<>();

    void define(List<String> name, Shape shape) {
        shapes.put(name, shape);
    }

    void forget(List<String> name) {
        shapes.remove(name);
    }

    Shape of(List<String> name) {
        return shapes.getOrDefault(name, new Shape("TABLE", "", List.of()));
    }

    /** A secure view is taken to belong to another role. */
    Shape disclosed(List<String> name) {
        if (of(name).kind.startsWith("SECURE")) {
            throw new Reply.Failure(3001, "42501", "Insufficient privileges to operate on view '" + name.get(2) + "'");
        }
        return of(name);
    }

    /** The tables and views that a view reads, at any depth. */
    Stream<List<String>> under(List<String> view, Conversation session) {
        return namedIn(disclosed(view).query)
                .map(session::qualified)
                .flatMap(name -> Stream.concat(Stream.of(name), under(name, session)));
    }

    /** The tables that a query reads, and the secure views, into which a plan does not look. */
    Stream<List<String>> scannedBy(List<Token> query, Conversation session) {
        return namedIn(query)
                .map(session::qualified)
                .flatMap(name -> of(name).kind.equals("VIEW") ? scannedBy(of(name).query, session) : Stream.of(name));
    }

    private static Stream<List<String>> namedIn(List<Token> query) {
        Stream.Builder<List<String>> names = Stream.builder();
        for (Cursor cursor = new Cursor(query); cursor.hasNext(); ) {
            if ((cursor.take("FROM") || cursor.take("JOIN")) && !cursor.isAt(Tokens.Sort.GROUP)) {
                names.add(cursor.name());
            } else {
                namedIn(cursor.next().inside()).forEach(names::add);
            }
        }
        return names.build();
    }
}

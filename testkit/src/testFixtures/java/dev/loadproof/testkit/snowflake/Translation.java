package dev.loadproof.testkit.snowflake;

import static java.util.stream.Collectors.joining;

import dev.loadproof.testkit.snowflake.Tokens.Sort;
import dev.loadproof.testkit.snowflake.Tokens.Token;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Snowflake's queries in DuckDB's SQL. A function or a type that is not listed here as Snowflake's is refused. */
final class Translation {
    private static final Set<String> SAME_FUNCTIONS = words("""
            ABS AVG CEIL COALESCE CONCAT CONTAINS COUNT COUNT_IF DATE_TRUNC FLOOR GREATEST LEAST LEFT LENGTH LOG LOWER LTRIM
            MAX MD5 MIN NULLIF POWER RANK REPEAT REPLACE RIGHT ROUND ROW_NUMBER RTRIM SIGN SQRT STDDEV STDDEV_POP STDDEV_SAMP
            SUBSTR SUBSTRING SUM TRIM UPPER VARIANCE VAR_POP VAR_SAMP YEAR CHR ANY_VALUE""");
    private static final Set<String> BEFORE_PARENTHESES = words("""
            ALL AND AS BY DISTINCT ELSE EXCEPT EXISTS FROM IN INSERT IS JOIN NOT ON OR OVER QUALIFY SELECT SET THEN UNION USING
            VALUES WHEN WHERE CASE HAVING BETWEEN EXCLUDE""");
    private static final Set<String> FOREIGN_WORDS = words("FILTER RETURNING CONFLICT CTID ROWID");

    private final Conversation session;

    Translation(Conversation session) {
        this.session = session;
    }

    private static Set<String> words(String text) {
        return Set.of(text.split("\\s+"));
    }

    String of(List<Token> tokens) {
        Deque<String> out = new ArrayDeque<>();
        for (Cursor cursor = new Cursor(tokens); cursor.hasNext(); ) {
            if (cursor.take("::")) {
                out.add(cast(out.removeLast(), SqlType.read(cursor)));
            } else if (cursor.take(":")) {
                out.add("json_extract(" + out.removeLast() + ", " + Tokens.literal(path(cursor)) + ")");
            } else if (cursor.take("COLLATE")) {
                Token next = cursor.next();
                out.add(
                        next.sort() == Sort.GROUP
                                ? call("COLLATE", next.inside())
                                : next.text().contains("ci") ? "COLLATE NOCASE" : "");
            } else if (cursor.isAt(Sort.STRING) && "FROM".equals(out.peekLast())) {
                Token first = cursor.next();
                out.add(
                        first.text().startsWith("@")
                                ? session.account()
                                        .stages
                                        .positional(first, cursor.next().inside(), session)
                                : Tokens.literal(first.text()));
            } else if (cursor.isAt(Sort.WORD) || cursor.isAt(Sort.NAME)) {
                out.add(named(cursor, out.isEmpty() ? "" : out.getLast()));
            } else {
                Token token = cursor.next();
                out.add(
                        switch (token.sort()) {
                            case STRING -> Tokens.literal(token.text());
                            case GROUP -> "(" + of(token.inside()) + ")";
                            default -> token.text();
                        });
            }
        }
        return String.join(" ", out);
    }

    private static String path(Cursor cursor) {
        StringBuilder path = new StringBuilder("$");
        do {
            path.append(".\"").append(cursor.next().written()).append('"');
            while (cursor.take("[")) {
                path.append('[')
                        .append(cursor.next().text())
                        .append(cursor.next().text());
            }
        } while (cursor.take(".") || cursor.take(":"));
        return path.toString();
    }

    private String named(Cursor cursor, String previous) {
        List<Token> parts = new ArrayList<>();
        do {
            parts.add(cursor.next());
        } while (cursor.take("."));
        List<String> name = parts.stream().map(Token::text).toList();
        Token last = parts.get(parts.size() - 1);
        if (last.sort() == Sort.WORD && FOREIGN_WORDS.contains(last.text())) {
            throw new Reply.Failure(1003, "42000", "SQL compilation error: syntax error, unexpected " + last.text());
        }
        if (name.size() > 1 && name.get(name.size() - 2).equalsIgnoreCase("INFORMATION_SCHEMA")) {
            return "sf_" + last.text() + "(" + Tokens.literal(name.size() == 3 ? name.get(0) : session.database())
                    + ")";
        }
        if (previous.equals("FROM") || previous.equals("JOIN")) {
            for (String when : List.of("AT", "BEFORE")) {
                if (cursor.take(when)) {
                    return session.tableAt(
                            name, when.equals("BEFORE"), cursor.next().inside());
                }
            }
        }
        boolean isCall = last.sort() == Sort.WORD
                && cursor.isAt(Sort.GROUP)
                && !BEFORE_PARENTHESES.contains(last.text())
                && !Set.of("INTO", "VIEW").contains(previous);
        if (isCall) {
            return call(last.text(), cursor.next().inside());
        }
        return parts.stream()
                .map(part -> part.sort() == Sort.NAME || part.text().contains("$")
                        ? Tokens.encode(part.text())
                        : part.text())
                .collect(joining("."));
    }

    private String call(String function, List<Token> arguments) {
        return switch (function) {
            case "CAST", "TRY_CAST" -> {
                int as = IntStream.range(0, arguments.size())
                        .filter(i -> arguments.get(i).is("AS"))
                        .max()
                        .orElseThrow();
                String cast = cast(
                        of(arguments.subList(0, as)),
                        SqlType.read(new Cursor(arguments.subList(as + 1, arguments.size()))));
                yield function.equals("CAST") ? cast : "try(" + cast + ")";
            }
            case "HASH", "HASH_AGG" ->
                Tokens.split(arguments).stream()
                        .map(argument -> "sf_cell(" + of(argument) + ")")
                        .collect(joining(", ", "sf_" + function + "(concat(", "))"));
            case "CURRENT_TIMESTAMP" -> "TIMESTAMPTZ '" + session.account().now() + "'";
            case "CURRENT_DATABASE", "CURRENT_SCHEMA", "CURRENT_ROLE", "CURRENT_WAREHOUSE" ->
                Optional.ofNullable(session.current(function))
                        .map(Tokens::literal)
                        .orElse("NULL");
            case "GET_DDL" ->
                Tokens.literal(
                        session.governance().ddl(session.parse(arguments.get(2).text())));
            case "TABLE" -> session.tableFunction(new Cursor(arguments));
            default -> (SAME_FUNCTIONS.contains(function) ? "" : "sf_") + function + "(" + of(arguments) + ")";
        };
    }

    private static String cast(String value, SqlType type) {
        return switch (type.inDuckDb()) {
            case "VARCHAR" -> "sf_to_varchar(" + value + ")";
            case "JSON" -> "to_json(" + value + ")";
            default -> "CAST(" + value + " AS " + type.inDuckDb() + ")";
        };
    }
}

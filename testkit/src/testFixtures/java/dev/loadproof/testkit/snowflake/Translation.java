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
import java.util.stream.Stream;

/** Snowflake's queries in DuckDB's SQL. A function or a type that is not listed here as Snowflake's is refused. */
final class Translation {
    private static final Set<String> SAME_FUNCTIONS = words("""
            ABS AVG CEIL COALESCE CONCAT CONTAINS COUNT COUNT_IF DATE_TRUNC FLOOR GREATEST LEAST LENGTH LOG LOWER LTRIM
            MAX MD5 MIN NULLIF POWER RANK REPLACE RIGHT ROUND ROW_NUMBER RTRIM SIGN SQRT STDDEV STDDEV_POP STDDEV_SAMP
            SUBSTRING SUM TRIM UPPER VARIANCE VAR_POP VAR_SAMP YEAR CHR ANY_VALUE SPLIT_PART""");
    private static final Set<String> BEFORE_PARENTHESES = words("""
            ALL AND AS BY DISTINCT ELSE EXCEPT EXISTS FROM IN INSERT IS JOIN NOT ON OR OVER QUALIFY SELECT SET THEN UNION USING
            VALUES WHEN WHERE CASE HAVING BETWEEN EXCLUDE""");
    private static final Set<String> FOREIGN_WORDS = words("FILTER RETURNING CONFLICT CTID ROWID");

    private static final int MOST_EXPRESSIONS_IN_A_LIST = 50;

    private final Conversation session;

    /** AT or BEFORE and its point, within a view that is read in the past. */
    private final List<Token> past;

    Translation(Conversation session) {
        this(session, List.of());
    }

    private Translation(Conversation session, List<Token> past) {
        this.session = session;
        this.past = past;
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
            } else if (cursor.take("CASE WHEN")) {
                // Nothing promises that a branch is computed only for the rows that take it.
                out.add(logarithmsIn(cursor.ahead().stream()
                                .takeWhile(token -> !token.is("END"))
                                .toList())
                        .distinct()
                        .map(logarithm -> logarithm + " = 1e300 THEN NULL WHEN ")
                        .collect(joining("", "CASE WHEN ", "")));
            } else if (cursor.take("IN")) {
                requireShortOrConstant(cursor.ahead().get(0).inside());
                out.add("IN");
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
                out.add(named(
                        cursor,
                        out.size() == 2 && out.getFirst().equals("DELETE")
                                ? "INTO"
                                : out.isEmpty() ? "" : out.getLast()));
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

    private Stream<String> logarithmsIn(List<Token> tokens) {
        return IntStream.range(0, tokens.size())
                .boxed()
                .flatMap(i -> i > 0 && tokens.get(i - 1).is("LOG")
                        ? Stream.of(call("LOG", tokens.get(i).inside()))
                        : logarithmsIn(tokens.get(i).inside()));
    }

    private static void requireShortOrConstant(List<Token> list) {
        List<List<Token>> items = Tokens.split(list);
        if (items.size() > MOST_EXPRESSIONS_IN_A_LIST
                && !list.get(0).is("SELECT")
                && items.stream()
                        .anyMatch(item -> item.size() > 1 && !item.get(0).is("-"))) {
            throw new Reply.Failure(
                    1795, "42601", "SQL compilation error: maximum number of expressions in a list exceeded");
        }
    }

    /** Empty for a table that is read as it stands. */
    private Optional<String> rowsOf(List<String> name, List<Token> point) {
        List<String> table = session.qualified(name);
        List<Token> view = session.account().shapes.of(table).query();
        Optional<String> rows = !view.isEmpty()
                ? Optional.of("(" + new Translation(session, point).of(view) + ")")
                : point.isEmpty()
                        ? Optional.empty()
                        : Optional.of(session.tableAt(
                                name, point.get(0).is("BEFORE"), point.get(1).inside()));
        return session.governance()
                .rowPolicyOf(table)
                .map(condition -> "(FROM " + rows.orElse(Tokens.encode(table)) + " WHERE " + of(condition) + ")")
                .or(() -> rows);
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
        if ((previous.equals("FROM") || previous.equals("JOIN")) && !cursor.isAt(Sort.GROUP)) {
            boolean isPinned = cursor.ahead().stream().limit(1).anyMatch(token -> token.is("AT") || token.is("BEFORE"));
            Optional<String> rows = rowsOf(name, isPinned ? List.of(cursor.next(), cursor.next()) : past);
            if (rows.isPresent()) {
                return rows.get();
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
            case "IS_ROLE_IN_SESSION" -> String.valueOf(!session.isReader());
            case "GET_DDL" ->
                Tokens.literal(new CatalogFunctions(session)
                        .ddl(arguments.get(0).text(), arguments.get(2).text()));
            case "SYSTEM$LAST_CHANGE_COMMIT_TIME" ->
                String.valueOf(new CatalogFunctions(session)
                        .lastChange(arguments.get(0).text()));
            case "TABLE" -> new CatalogFunctions(session).rows(new Cursor(arguments));
            default -> (SAME_FUNCTIONS.contains(function) ? "" : "sf_") + function + "(" + of(arguments) + ")";
        };
    }

    private static String cast(String value, SqlType type) {
        return switch (type.inDuckDb()) {
            case "VARCHAR" -> "sf_to_varchar(" + value + ")";
            case "JSON" -> (type.declared().equals("ARRAY") ? "to_json(" : "sf_to_variant(") + value + ")";
            default -> "CAST(" + value + " AS " + type.inDuckDb() + ")";
        };
    }
}

package dev.loadproof.testkit.snowflake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Writes each distinct statement to target/snowflake-sql, where .ci/parse_snowflake_sql.py finds it. */
final class StatementLog {
    private static final Path FOLDER = Path.of("target", "snowflake-sql");
    /** Statements that follow Snowflake's documentation, and that sqlfluff's grammar lacks. */
    private static final Pattern BEYOND_THE_GRAMMAR = Pattern.compile(
            "(?s)SHOW PRIMARY KEYS IN .*|ALTER SESSION SET \\w+ = '[^']*'\\s+\\w+ = .*|CREATE OR REPLACE TEMPORARY FILE FORMAT .*");

    private static final String QUOTED = "'(?:[^'\\\\]++|''|\\\\.)*+'|\"(?:[^\"]++|\"\")*+\"";
    private static final Pattern LITERAL_OR_NAME = Pattern.compile(QUOTED + "|-?\\d+");
    private static final Pattern PIECE = Pattern.compile("(?s)" + QUOTED + "|UNION ALL|.");
    private static final Set<String> SEEN = ConcurrentHashMap.newKeySet();

    private StatementLog() {}
    /** Statements that differ only in their names, strings and numbers, or in how often a list repeats itself, are one to a parser. */
    static void add(String statement) {
        String sql = withoutRepeats(PIECE.matcher(statement));
        String name = sql.strip().replaceFirst("(?s)^\\W*(\\w+).*", "$1").toLowerCase(Locale.ROOT) + "-"
                + UUID.nameUUIDFromBytes(shapeOf(sql).getBytes(UTF_8))
                        .toString()
                        .substring(0, 8);
        if (SEEN.add(name)) {
            try {
                Files.createDirectories(FOLDER);
                Files.writeString(
                        FOLDER.resolve(name + (BEYOND_THE_GRAMMAR.matcher(sql).matches() ? ".unparsed.sql" : ".sql")),
                        sql + "\n");
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private static String shapeOf(String sql) {
        return LITERAL_OR_NAME
                .matcher(sql.strip())
                .replaceAll(part -> part.group().substring(0, 1).replaceAll("[-\\d]", "0"));
    }
    /** Reads up to the closing parenthesis. */
    private static String withoutRepeats(Matcher pieces) {
        List<String> branches = new ArrayList<>();
        List<String> items = new ArrayList<>();
        StringBuilder item = new StringBuilder();
        while (pieces.find() && !pieces.group().equals(")")) {
            String piece = pieces.group();
            if (piece.equals(",") || piece.equals("UNION ALL")) {
                items.add(item.toString());
                item.setLength(0);
                if (!piece.equals(",")) {
                    branches.add(thinned(items, ","));
                    items.clear();
                }
            } else {
                item.append(
                        piece.equals("(") ? "(" + withoutRepeats(pieces) + ")" : piece.equals("?") ? "'bound'" : piece);
            }
        }
        items.add(item.toString());
        branches.add(thinned(items, ","));
        return thinned(branches, "UNION ALL");
    }

    private static String thinned(List<String> parts, String separator) {
        Set<String> shapes = new HashSet<>();
        return IntStream.range(0, parts.size())
                .filter(i -> shapes.add(shapeOf(parts.get(i))) || i == parts.size() - 1)
                .mapToObj(parts::get)
                .collect(joining(separator));
    }
}

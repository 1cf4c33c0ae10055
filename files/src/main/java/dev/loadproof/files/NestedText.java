package dev.loadproof.files;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import dev.loadproof.config.Json;
import dev.loadproof.config.Names;
import dev.loadproof.warehouse.types.ColumnType;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;

/** Text that faces a column of arrays, structs or maps. */
final class NestedText {
    private static final Pattern TYPE_TOKEN =
            Pattern.compile("\"(?:[^\"]++|\"\")*+\"|'(?:[^']++|'')*+'|[^\\s\"'(),\\[\\]]++|\\S");

    /** The members of the structs at one level of a type, however many lists lie around them; or a map's values. */
    private record Members(
            Map<String, Members> named, @Nullable Members ofAnyName) {
        static final Members NONE = new Members(Map.of(), null);

        Members of(String name) {
            return ofAnyName != null ? ofAnyName : named.getOrDefault(name, NONE);
        }
    }

    private final ColumnType type;
    private final Members members;
    private final boolean holdsTimestamps;
    private final boolean holdsFloats;

    NestedText(ColumnType type) {
        this.type = type;
        holdsTimestamps = type.declared().matches("(?i)timestamp.*]");
        holdsFloats = type.declared().matches("(real|double precision|numeric)[\\[(].*");
        members = parse(TYPE_TOKEN
                .matcher(type.declared())
                .results()
                .map(MatchResult::group)
                .collect(toCollection(ArrayDeque::new)));
    }

    /** Takes one of DuckDB's types off the tokens, and the comma or parenthesis after it stays. */
    private static Members parse(Deque<String> tokens) {
        String name = tokens.poll();
        Members parsed = Members.NONE;
        if ("STRUCT".equals(name) && "(".equals(tokens.peek())) {
            Map<String, Members> named = new LinkedHashMap<>();
            while (!")".equals(tokens.poll()) && !tokens.isEmpty()) {
                String member =
                        tokens.remove().replaceAll("(?s)^\"(.*)\"$", "$1").replace("\"\"", "\"");
                named.put(member, parse(tokens));
            }
            parsed = new Members(named, null);
        } else if ("MAP".equals(name) && "(".equals(tokens.peek())) {
            tokens.remove();
            parse(tokens);
            tokens.poll();
            parsed = new Members(Map.of(), parse(tokens));
            tokens.poll();
        }
        for (int depth = 0;
                !tokens.isEmpty() && (depth > 0 || !List.of(",", ")").contains(tokens.element())); ) {
            String token = tokens.remove();
            depth += token.equals("(") ? 1 : token.equals(")") ? -1 : 0;
        }
        return parsed;
    }

    boolean needsRespelling() {
        return type.declared().contains("STRUCT(") || holdsTimestamps || holdsFloats;
    }

    /** JSON as the column's own values are spelled. PostgreSQL's has a T in timestamps, and quotes NaN. */
    String respelled(String json) {
        if (holdsTimestamps) {
            return PrintedInstants.inUtc(json)
                    .replaceAll("(?<=\\d)T(?=\\d)", " ")
                    .replace("+00:00\"", "+00\"");
        }
        return holdsFloats ? json.replaceAll("\"(NaN|-?Infinity)\"", "$1") : withEveryMember(json);
    }

    /** Whether a field is what an engine prints, as in {a,"b c"}, (NOK,12.5) or {'a': 1}, and not JSON. */
    boolean isEngineLiteral(String field) {
        // What a variant prints does not tell 1 from '1'.
        if (field.isEmpty()
                || type.declared().equals("VARIANT")
                || "[{(".indexOf(field.charAt(0)) < 0
                || "]})".indexOf(field.charAt(field.length() - 1)) < 0) {
            return false;
        }
        // These two happen to be JSON: PostgreSQL's empty array, and DuckDB's list of texts that look like numbers.
        if ((field.equals("{}") && type.declared().endsWith("]"))
                || (type.declared().startsWith("VARCHAR[")
                        && !field.contains("\"")
                        && !field.matches("(?:[\\[\\],\\s]|null)*+"))) {
            return true;
        }
        try (JsonParser parser = JsonFile.JSON.createParser(ObjectReadContext.empty(), field)) {
            parser.nextToken();
            parser.skipChildren();
            return parser.nextToken() != null;
        } catch (JacksonException e) {
            return true;
        }
    }

    /** A struct has every member, so one that an object leaves out is null. All else stays as it is written. */
    private String withEveryMember(String json) {
        Map<Integer, String> insertions = new TreeMap<>();
        try (JsonParser parser = JsonFile.JSON.createParser(ObjectReadContext.empty(), json)) {
            findMissing(parser, parser.nextToken(), members, insertions);
        } catch (JacksonException e) {
            return json;
        }
        StringBuilder whole = new StringBuilder();
        int copied = 0;
        for (Map.Entry<Integer, String> insertion : insertions.entrySet()) {
            whole.append(json, copied, insertion.getKey()).append(insertion.getValue());
            copied = insertion.getKey();
        }
        return whole.append(json, copied, json.length()).toString();
    }

    private static void findMissing(
            JsonParser parser, @Nullable JsonToken start, Members members, Map<Integer, String> insertions) {
        if (start == JsonToken.START_ARRAY) {
            for (JsonToken token = parser.nextToken(); token != JsonToken.END_ARRAY; token = parser.nextToken()) {
                findMissing(parser, token, members, insertions);
            }
        } else if (start == JsonToken.START_OBJECT) {
            Set<String> present = new HashSet<>();
            for (String name = parser.nextName(); name != null; name = parser.nextName()) {
                present.add(Names.fold(name));
                findMissing(parser, parser.nextToken(), members.of(name), insertions);
            }
            String missing = members.named.keySet().stream()
                    .filter(name -> !present.contains(Names.fold(name)))
                    .map(name -> Json.write(name) + ":null")
                    .collect(joining(","));
            if (!missing.isEmpty()) {
                insertions.put(
                        (int) parser.currentTokenLocation().getCharOffset(), (present.isEmpty() ? "" : ",") + missing);
            }
        }
    }
}

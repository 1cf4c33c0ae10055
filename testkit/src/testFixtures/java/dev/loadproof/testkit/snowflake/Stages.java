package dev.loadproof.testkit.snowflake;

import static java.util.stream.Collectors.joining;

import dev.loadproof.testkit.snowflake.Tokens.Token;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Stages as folders, file formats, and the statements that read them. */
final class Stages {
    private record Stage(String url, Path folder) {
        private boolean lacksSlash() {
            return !url.isEmpty() && !url.endsWith("/");
        }

        String nameOf(String path) {
            return (url.isEmpty() ? "stage/" : lacksSlash() ? url + "/" : url) + path;
        }

        /** The names of a FILES list are joined to the URL as they are. */
        List<String> pathsOf(Token list) {
            if (texts(list).stream().anyMatch(name -> name.startsWith("/") != lacksSlash())) {
                throw new Reply.Failure(
                        100112, "22000", "Remote file '" + url + texts(list).get(0) + "' was not found.");
            }
            return texts(list).stream().map(name -> name.replaceFirst("^/", "")).toList();
        }
    }

    /** Some that the documentation's list of a COPY's functions lacks. */
    private static final Pattern NOT_IN_A_COPY = Pattern.compile("\\b(UPPER|LOWER|COALESCE|DATEADD|HASH) \\(");

    private final Map<String, Path> buckets = new ConcurrentHashMap<>();
    private final Map<List<String>, Stage> stages = new ConcurrentHashMap<>();
    private final Map<List<String>, Map<String, Token>> formats = new ConcurrentHashMap<>();

    void bucket(String url, Path folder) {
        buckets.put(url, folder);
    }

    void define(String kind, List<String> name, Map<String, Token> options) {
        if (kind.equals("FORMAT")) {
            formats.put(name, options);
            return;
        }
        String url = options.containsKey("URL") ? options.get("URL").text() : "";
        try {
            stages.put(
                    name,
                    new Stage(
                            url,
                            url.isEmpty()
                                    ? Files.createTempDirectory(
                                            Files.createDirectories(Path.of("target", "snowflake-stages")
                                                    .toAbsolutePath()),
                                            "")
                                    : buckets.entrySet().stream()
                                            .filter(bucket -> url.startsWith(bucket.getKey()))
                                            .map(bucket -> bucket.getValue()
                                                    .resolve(url.substring(
                                                            bucket.getKey().length())))
                                            .findFirst()
                                            .orElseThrow()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    String urlOf(List<String> stage) {
        return stages.get(stage).url.isEmpty() ? "" : "[\"" + stages.get(stage).url + "\"]";
    }

    private Stage stageAt(Token place, Conversation session) {
        String name = place.text().substring(1).replaceFirst("/.*", "");
        if (!isOfTable(place)) {
            return stages.get(session.parse(name));
        }
        List<String> own = session.parse(name.replace(".%\"", ".\"%"));
        if (!stages.containsKey(own)) {
            define("STAGE", own, Map.of());
        }
        return stages.get(own);
    }

    private static boolean isOfTable(Token place) {
        return place.text().contains(".%\"");
    }

    private static List<String> pathsIn(Stage stage, Token place) {
        try (Stream<Path> files = Files.walk(stage.folder)) {
            return files.filter(Files::isRegularFile)
                    .map(file -> stage.folder.relativize(file).toString())
                    .filter(path -> path.startsWith(place.text().replaceFirst("^[^/]*/?", "")))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Reply run(String verb, Cursor cursor, Conversation session) {
        if (verb.equals("COPY")) {
            return copy(cursor, session);
        }
        Token first = cursor.next();
        if (verb.equals("PUT")) {
            return Reply.data(Map.of(
                    "command",
                    "UPLOAD",
                    "src_locations",
                    List.of(first.text().substring("file://".length())),
                    "parallel",
                    1,
                    "autoCompress",
                    false,
                    "overwrite",
                    true,
                    "sourceCompression",
                    "gzip",
                    "stageInfo",
                    Map.of(
                            "locationType",
                            "LOCAL_FS",
                            "location",
                            stageAt(cursor.next(), session).folder.toString(),
                            "creds",
                            Map.of())));
        }
        Stage stage = stageAt(first, session);
        return Reply.shown(
                List.of("name", "size", "md5", "last_modified"),
                pathsIn(stage, first).stream()
                        .map(path -> List.of(stage.nameOf(path), "1", checksumOf(stage, path), ""))
                        .toList());
    }

    private static List<String> texts(Token list) {
        return list.inside().stream()
                .filter(token -> !token.is(","))
                .map(Token::text)
                .toList();
    }

    private static String reader(Path file, Map<String, Token> format, boolean byName, boolean asText) {
        String name = Tokens.literal(file.toString());
        return switch (format.get("TYPE").text()) {
            case "PARQUET" ->
                byName ? "read_parquet(" + name + ")" : "(SELECT to_json(r) FROM read_parquet(" + name + ") r)";
            case "JSON" ->
                byName ? "read_json(" + name + ")" : "(SELECT json AS \"$1\" FROM read_json_objects(" + name + "))";
            default ->
                (format.containsKey("FIELD_DELIMITER")
                                && format.get("FIELD_DELIMITER").is("NONE"))
                        ? "read_csv(" + name + ", delim = chr(1), quote = '', header = false, all_varchar = true)"
                        : "read_csv(%s, delim = ',', quote = '\"', escape = '\"', allow_quoted_nulls = false, header = %b, all_varchar = %b%s)"
                                .formatted(
                                        name,
                                        byName || format.containsKey("SKIP_HEADER"),
                                        asText,
                                        byName ? "" : ", max_line_size = 20000000");
        };
    }

    String inferSchema(Map<String, Token> arguments, Conversation session) {
        Stage stage = stageAt(arguments.get("LOCATION"), session);
        List<List<String>> columns = new ArrayList<>();
        for (String path : stage.pathsOf(arguments.get("FILES"))) {
            session.rows("DESCRIBE FROM "
                            + reader(
                                    stage.folder.resolve(path),
                                    formats.get(session.parse(
                                            arguments.get("FILE_FORMAT").text())),
                                    true,
                                    false))
                    .forEach(column -> columns.add(List.of(
                            column.get(0),
                            Map.of("BIGINT", "NUMBER(4, 0)", "DOUBLE", "NUMBER(9, 3)", "VARCHAR", "TEXT")
                                    .getOrDefault(
                                            column.get(1), column.get(1).replaceFirst("^TIMESTAMP.*", "TIMESTAMP_NTZ")),
                            path,
                            "" + (1000 + columns.size()))));
        }
        return Conversation.values(List.of("COLUMN_NAME", "TYPE", "FILENAMES", "ORDER_ID"), columns);
    }
    /** What a query of staged files reads: columns by their position. */
    String positional(Token place, List<Token> options, Conversation session) {
        Stage stage = stageAt(place, session);
        Map<String, Token> format = formats.get(
                session.parse(new Cursor(options).options().get("FILE_FORMAT").text()));
        return pathsIn(stage, place).stream()
                .map(path -> positional(stage, path, format, session))
                .collect(joining(" UNION ALL BY NAME ", "(", ")"));
    }

    private static String positional(Stage stage, String path, Map<String, Token> format, Conversation session) {
        String reader = reader(stage.folder.resolve(path), format, false, true);
        int width = session.rows("DESCRIBE FROM " + reader).size();
        return "(SELECT *, %s AS \"METADATA$FILENAME\", row_number() OVER () AS \"METADATA$FILE_ROW_NUMBER\" FROM %s f(%s))"
                .formatted(
                        Tokens.literal(path),
                        reader,
                        IntStream.rangeClosed(1, width)
                                .mapToObj(i -> "\"$" + i + "\"")
                                .collect(joining(", ")));
    }

    private Reply copy(Cursor cursor, Conversation session) {
        cursor.take("INTO");
        List<String> table = session.qualified(cursor.name());
        cursor.take("FROM");
        Token from = cursor.next();
        Map<String, Token> options = cursor.options();
        List<Token> select = from.inside();
        if (NOT_IN_A_COPY.matcher(Tokens.text(select)).find()) {
            throw new Reply.Failure(2300, "0A000", "SQL Compilation error: Function not supported within a COPY");
        }
        Token place = select.isEmpty() ? from : select.get(select.size() - 1);
        if (isOfTable(place) && !select.isEmpty()) {
            throw new Reply.Failure(2300, "0A000", "SQL Compilation error: a table's stage takes no transformation");
        }
        Stage stage = stageAt(place, session);
        Map<String, Token> inline = new Cursor(options.get("FILE_FORMAT").inside()).options();
        Map<String, Token> format = inline.containsKey("FORMAT_NAME")
                ? formats.get(session.parse(inline.get("FORMAT_NAME").text()))
                : inline;
        List<List<String>> columns = session.columnsOf(table);
        if (columns.stream().anyMatch(column -> column.get(1).startsWith("VECTOR"))) {
            throw new Reply.Failure(2300, "0A000", "SQL Compilation error: COPY does not load a VECTOR");
        }
        List<List<Object>> results = new ArrayList<>();
        session.aboutToChange(table);
        for (String path : options.containsKey("FILES") ? stage.pathsOf(options.get("FILES")) : pathsIn(stage, place)) {
            String query;
            if (options.containsKey("MATCH_BY_COLUMN_NAME")) {
                query = "SELECT "
                        + columns.stream()
                                .limit(columns.size() - 2L)
                                .map(column -> (column.get(1).startsWith("TIMESTAMP_NTZ") ? "sf_without_offset" : "")
                                        + "(\"" + column.get(0) + "\")")
                                .collect(joining(", "))
                        + ", " + Tokens.literal(path) + ", row_number() OVER () FROM "
                        + reader(stage.folder.resolve(path), format, true, true);
            } else {
                List<List<Token>> items = select.isEmpty()
                        ? IntStream.rangeClosed(1, columns.size())
                                .mapToObj(i -> Tokens.of("$" + i))
                                .toList()
                        : Tokens.split(select.subList(1, select.size() - 2));
                query = IntStream.range(0, items.size())
                        .mapToObj(i -> (columns.get(i).get(1).startsWith("BINARY") ? "unhex(" : "(")
                                + new Translation(session).of(items.get(i)) + ")")
                        .collect(joining(", ", "SELECT ", " FROM " + positional(stage, path, format, session)));
            }
            long loaded = isEmpty(stage.folder.resolve(path))
                    ? 0
                    : session.execute("INSERT INTO " + Tokens.encode(table) + " " + query);
            results.add(Arrays.asList(stage.nameOf(path), "LOADED", loaded, loaded, null, null, null));
            if (options.containsKey("PURGE")) {
                stage.folder.resolve(path).toFile().delete();
            }
        }
        return Reply.copied(results);
    }

    private static boolean isEmpty(Path file) {
        return file.toString().endsWith(".gz") && file.toFile().length() <= 20;
    }

    /** An internal stage encrypts each upload with a new key. */
    private static String checksumOf(Stage stage, String path) {
        Path file = stage.folder.resolve(path);
        try {
            return (stage.url.isEmpty() ? Files.getLastModifiedTime(file).toString() : "")
                    + UUID.nameUUIDFromBytes(Files.readAllBytes(file))
                            .toString()
                            .replace("-", "");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

package dev.loadproof.cli;

import static java.util.stream.Collectors.joining;

import dev.loadproof.warehouse.Catalog;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.representer.Representer;
import org.yaml.snakeyaml.resolver.Resolver;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Generated tables of one engine. Its file under laws/ lists {@code types}, each with values that all differ (SQL, after
 * an =), the formats in which the engine's export of them is {@code lossy}, and for an engine that we cannot export
 * from, the DuckDB type that they are {@code exported-as}. Each of its {@code kinds} makes a table from the plain one {rows}.
 */
final class Specimens {
    record Type(String name, List<String> literals, List<String> lossy, String exportedAs) {}

    /** A row holds one literal for each type. Its id is its position. */
    record Table(List<Type> types, List<List<String>> rows) {
        String columns() {
            return IntStream.range(0, types.size())
                    .mapToObj(i -> ", c" + i + " " + types.get(i).name())
                    .collect(joining("", "id int", ""));
        }

        List<String> createdAs(String name) {
            return Stream.concat(
                            Stream.of("CREATE TABLE " + name + " (" + columns() + ")"),
                            IntStream.range(0, rows.size())
                                    .mapToObj(id -> "INSERT INTO " + name + " SELECT " + id
                                            + rows.get(id).stream()
                                                    .map(value -> ", " + value)
                                                    .collect(joining())))
                    .toList();
        }

        @Override
        public String toString() {
            return columns();
        }
    }

    final List<Type> types = new ArrayList<>();
    private final JsonNode file;

    Specimens(String engine) {
        // Every scalar stays text, so that no digit is lost on the way.
        Resolver asText = new Resolver() {
            @Override
            protected void addImplicitResolvers() {}
        };
        DumperOptions unused = new DumperOptions();
        Object parsed = new Yaml(new SafeConstructor(new LoaderOptions()), new Representer(unused), unused, asText)
                .load(Specimens.class.getResourceAsStream("/laws/" + engine + ".yml"));
        file = JsonMapper.shared().valueToTree(parsed);
        file.get("types")
                .forEachEntry((name, type) -> types.add(new Type(
                        name,
                        textsIn(type.isArray() ? type : type.get("values")).stream()
                                .map(value -> value.startsWith("=")
                                        ? value.substring(1)
                                        : "'" + value.replace("'", "''") + "'")
                                .toList(),
                        textsIn(type.path("lossy")),
                        type.path("exported-as").asString(name))));
    }

    private static List<String> textsIn(JsonNode list) {
        return list.valueStream().map(JsonNode::asString).toList();
    }

    List<String> setUp() {
        return textsIn(file.path("set-up"));
    }

    /** What a connection runs before it stores the values. */
    List<String> session() {
        return file.has("session") ? List.of(file.get("session").asString()) : List.of();
    }

    int kinds() {
        return file.get("kinds").size();
    }

    List<String> created(Table table, int kind, String schema, String name) {
        String rows = "plain." + schema + "_" + name;
        return Stream.concat(
                        table.createdAs(rows).stream(),
                        textsIn(file.get("kinds").get(kind % kinds())).stream()
                                .map(sql -> sql.replace("{t}", schema + "." + name)
                                        .replace("{rows}", rows)
                                        .replace("{columns}", table.columns())))
                .toList();
    }

    static List<String> withNull(Type type) {
        return Stream.concat(type.literals().stream(), Stream.of("NULL")).toList();
    }

    /** The types dealt out at random to tables of that width. Each column holds every value of its type, and NULL. */
    static List<Table> dealt(List<Type> types, int width, Random random) {
        List<Type> shuffled = new ArrayList<>(types);
        Collections.shuffle(shuffled, random);
        return Catalog.inBatches(shuffled, width).stream()
                .map(own -> ofEveryValue(own, random.nextInt(100)))
                .toList();
    }

    /** Each column goes through the values of its type and NULL, from that offset. */
    static Table ofEveryValue(List<Type> types, int offset) {
        int rows = types.stream().mapToInt(type -> withNull(type).size()).max().orElseThrow();
        return new Table(
                types,
                IntStream.range(offset, offset + rows)
                        .mapToObj(row -> types.stream()
                                .map(Specimens::withNull)
                                .map(values -> values.get(row % values.size()))
                                .toList())
                        .toList());
    }
}

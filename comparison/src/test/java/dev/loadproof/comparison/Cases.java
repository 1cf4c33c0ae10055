package dev.loadproof.comparison;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.config.Json;
import dev.loadproof.config.Names;
import dev.loadproof.model.outcome.MismatchKind;
import dev.loadproof.testkit.TestDatabase;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.DynamicTest;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The table pairs of comparisons.yml, swept in one arrangement of engines under each strategy. */
final class Cases {
    private Cases() {}

    static Stream<DynamicNode> in(
            TestDatabase source, TestDatabase target, boolean oneConnection, Path folder, String... strategies) {
        List<JsonNode> cases = JsonMapper.shared()
                .<JsonNode>valueToTree(new Yaml().load(Cases.class.getResourceAsStream("/comparisons.yml")))
                .valueStream()
                .filter(test -> suits(test, "source", source) && suits(test, "target", target))
                .toList();
        String first = source.newDatabase(folder);
        String second = oneConnection ? first : target.newDatabase(folder);
        source.execute(first, statements(cases, "source"));
        target.execute(second, statements(cases, "target"));
        Map<String, Map<String, Object>> tables = new HashMap<>();
        for (JsonNode test : cases) {
            Map<String, Object> options = new HashMap<>(
                    Json.readObject(test.has("options") ? test.get("options").toString() : "{}"));
            options.put(
                    "key",
                    test.has("key")
                            ? test.get("key")
                                    .valueStream()
                                    .map(JsonNode::asString)
                                    .toList()
                            : List.of("id"));
            tables.put(test.path("name").asString(), options);
        }
        return Stream.of(strategies).map(strategy -> {
            Rig rig = new Rig(Map.of("one", first, "two", second));
            Map<String, Compared> results = rig
                    .sweep("one:of_source.*", (oneConnection ? "one" : "two") + ":of_target.*", table -> {
                        Map<String, Object> options = new HashMap<>(tables.get(table));
                        options.putIfAbsent("strategy", strategy);
                        return Json.write(options);
                    })
                    .stream()
                    .collect(Collectors.toMap(Compared::table, result -> result));
            return DynamicContainer.dynamicContainer(
                    strategy,
                    cases.stream()
                            .map(test -> DynamicTest.dynamicTest(
                                    source.name() + " to " + target.name() + " " + strategy + " "
                                            + test.path("name").asString(),
                                    () -> check(
                                            test, results.get(test.path("name").asString()), strategy))));
        });
    }

    private static boolean suits(JsonNode test, String side, TestDatabase engine) {
        return test.path(side + "-engine").asString(engine.name()).equals(engine.name())
                && engine.hasTypes(columnsOf(test, side));
    }

    private static String columnsOf(JsonNode test, String side) {
        return test.path(test.has("columns") ? "columns" : side + "-columns").asString();
    }

    private static String[] statements(List<JsonNode> cases, String side) {
        List<String> statements = new ArrayList<>(List.of("CREATE SCHEMA of_" + side));
        for (JsonNode test : cases) {
            String table = "of_" + side + "." + test.path("name").asString();
            statements.add("CREATE TABLE " + table + " (" + columnsOf(test, side) + ")");
            if (test.has(side)) {
                statements.add("INSERT INTO " + table + " " + test.path(side).asString());
            }
        }
        return statements.toArray(String[]::new);
    }

    private static void check(JsonNode test, Compared result, String strategy) {
        JsonNode expected = test.path("expect");
        assertThat(result.verdict())
                .as("%s %s", result.error(), result.differences())
                .isEqualTo(expected.path("verdict").asString());
        assertThat(List.of(
                        result.rows().added(),
                        result.rows().removed(),
                        result.rows().changed()))
                .isEqualTo(Stream.of("added", "removed", "changed")
                        .map(count -> expected.path(count).asLong(0))
                        .toList());
        assertThat(result.details().warnings()).noneMatch(warning -> warning.contains("could not"));
        assertThat(result.values().patterns()).noneMatch(pattern -> pattern.contains("stopped"));
        if (!strategy.equals("auto")) {
            assertThat(result.details().strategy().name()).isEqualToIgnoringCase(strategy);
        }
        if (expected.has("accepted")) {
            assertThat(result.rows().accepted())
                    .isEqualTo(expected.path("accepted").asLong());
        }
        if (expected.has("kinds")) {
            assertThat(result.kinds())
                    .extracting(MismatchKind::name)
                    .containsExactlyInAnyOrderElementsOf(expected.path("kinds")
                            .valueStream()
                            .map(JsonNode::asString)
                            .toList());
        }
        if (expected.has("columns")) {
            assertThat(result.columns().stream().map(column -> Names.fold(column.name()) + "=" + column.changed()))
                    .containsExactlyInAnyOrderElementsOf(expected.path("columns")
                            .propertyStream()
                            .map(column ->
                                    column.getKey() + "=" + column.getValue().asLong())
                            .toList());
        }
        if (result.isMatch()
                && result.rows().accepted() == 0
                && !columnsOf(test, "source").contains("json")) {
            assertThat(result.neededTheDiff())
                    .as("the fingerprint alone proves equal tables")
                    .isFalse();
        }
    }
}

package dev.loadproof.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.cli.client.DirectClient;
import dev.loadproof.cli.client.Progress;
import dev.loadproof.config.Config;
import dev.loadproof.config.Database;
import dev.loadproof.config.Json;
import dev.loadproof.config.Setting;
import dev.loadproof.report.result.Documents;
import dev.loadproof.report.result.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;

/** The table pairs of comparisons.yml, in one DuckDB and across two. */
class CasesTest {
    @TempDir
    Path folder;

    @TestFactory
    Stream<DynamicTest> cases() {
        JsonNode cases =
                Documents.JSON.valueToTree(new Yaml().load(getClass().getResourceAsStream("/comparisons.yml")));
        return cases.valueStream()
                .filter(test -> !test.path("source-engine").asString("").equals("postgresql")
                        && !test.path("options").has("accept"))
                .flatMap(test -> Stream.of("one", "two")
                        .map(target -> DynamicTest.dynamicTest(
                                test.path("name").asString() + " in " + target, () -> check(test, target))));
    }

    private void check(JsonNode test, String targetConnection) throws IOException {
        Path place = Files.createTempDirectory(folder, "case");
        Map<String, String> urls = Map.of(
                "one", "jdbc:duckdb:" + place.resolve("one.db"), "two", "jdbc:duckdb:" + place.resolve("two.db"));
        Map.of("source", "one", "target", targetConnection)
                .forEach((side, connection) -> Workspace.execute(
                        urls.get(connection),
                        "CREATE TABLE " + side + " ("
                                + test.path(test.has("columns") ? "columns" : side + "-columns")
                                        .asString() + ")",
                        test.has(side)
                                ? "INSERT INTO " + side + " " + test.path(side).asString()
                                : "SELECT 1"));
        Map<String, Object> request = new HashMap<>(Map.of(
                "source",
                "one:source",
                "target",
                targetConnection + ":target",
                "key",
                test.has("key") ? test.get("key") : List.of("id")));
        test.path("options").properties().forEach(option -> request.put(option.getKey(), option.getValue()));
        Config config = new Config(
                Setting.of("", "", null),
                urls.entrySet().stream()
                        .map(url -> new Database(url.getKey(), url.getValue(), null, null))
                        .toList());
        Result result = new DirectClient(config)
                .compare(Json.write(request), Progress.NONE)
                .results()
                .get(0);

        JsonNode expected = test.path("expect");
        assertThat(result.verdict())
                .as(result.toString())
                .isEqualTo(expected.path("verdict").asString());
        assertThat(List.of(
                        result.rows().added(),
                        result.rows().removed(),
                        result.rows().changed()))
                .isEqualTo(Stream.of("added", "removed", "changed")
                        .map(count -> expected.path(count).asLong(0))
                        .toList());
        if (expected.has("kinds")) {
            assertThat(result.kinds())
                    .containsExactlyInAnyOrderElementsOf(expected.path("kinds")
                            .valueStream()
                            .map(JsonNode::asString)
                            .toList());
        }
        if (expected.has("columns")) {
            assertThat(result.columns())
                    .containsExactlyInAnyOrderElementsOf(expected.path("columns")
                            .propertyStream()
                            .map(column -> new Result.ChangedColumn(
                                    column.getKey(), column.getValue().asLong(), null, null))
                            .toList());
        }
    }
}

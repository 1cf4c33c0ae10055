package dev.loadproof.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.report.result.Difference;
import dev.loadproof.report.result.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** One pull request full of awkward models, built by the real dbt in DuckDB. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class DbtDiffIT {
    private static final String PROFILES = """
        shop:
          outputs:
            prod: {type: duckdb, path: prod.duckdb}
            pr: {type: duckdb, path: dev.duckdb}
        """;

    private static final String SCHEMA = """
        models:
          - name: two_tests
            columns:
              - {name: email, data_tests: [unique, not_null]}
              - {name: person_id, data_tests: [unique, not_null]}
          - name: fans_out
            config: {unique_key: [b, a]}
          - name: false_key
            config: {unique_key: b}
          - name: key_in_sql
            config: {unique_key: "a || b"}
          - name: stamped
            config: {meta: {loadproof: {exclude: [stamp]}}}
        """;

    /** PR is 0 in production and 1 in the pull request. */
    private static final Map<String, String> MODELS = Map.ofEntries(
            Map.entry(
                    "two_tests",
                    "select 'p' || (n + (n = 1)::int * 100 * PR) as email, n as person_id from range(5) t(n)"),
            Map.entry("fans_out", "select 'x' as note, n % (5 - PR) as a, 7 as b from range(5) t(n)"),
            Map.entry("false_key", "select n as a, 7 as b, (n = 1)::int * PR as v from range(5) t(n)"),
            Map.entry("key_in_sql", "select n as a, 7 as b from range(5) t(n)"),
            Map.entry("keyless", "{{ config(materialized='view') }} select 1.5 as v from range(3 + PR)"),
            Map.entry("stamped", "select 1 as a, PR as stamp"),
            Map.entry("moved", "{{ config(alias='Moved.vPR', schema='sPR') }} select 1 as a"),
            Map.entry("inlined", "{{ config(materialized='ephemeral') }} select 1 as a"),
            Map.entry("added", "{{ config(enabled=PR == 1) }} select 1 as a"),
            Map.entry("dropped", "{{ config(enabled=PR == 0) }} select 1 as a"),
            Map.entry("broken", "select 1 as a where case when PR = 1 then error('no') else true end"),
            Map.entry("broken_child", "select * from {{ ref('broken') }}"));

    /** One process, since importing dbt takes longer than these builds. */
    private static final String BUILDS = """
        python - <<'END'
        from dbt.cli.main import dbtRunner
        def dbt(*arguments):
            return dbtRunner().invoke([*arguments, "--profiles-dir", "."]).success
        assert dbt("run", "--target", "prod", "--project-dir", "v0", "--target-path", "../production")
        assert not dbt("build", "--target", "pr", "--project-dir", "v1", "--target-path", "../target")
        assert dbt("compile", "--target", "pr", "--project-dir", "v1", "--target-path", "../compiled", "--select", "added")
        END""";

    private DbtProject project;
    private Workspace files;
    private CommandResult diff;

    @BeforeAll
    void build(@TempDir Path folder) throws Exception {
        project = DbtProject.copiedTo(folder);
        files = new Workspace(folder);
        files.file("profiles.yml", PROFILES);
        for (String pr : List.of("0", "1")) {
            files.file("v" + pr + "/dbt_project.yml", Files.readString(folder.resolve("dbt_project.yml")));
            files.file("v" + pr + "/models/schema.yml", SCHEMA);
            MODELS.forEach((name, sql) -> files.file("v" + pr + "/models/" + name + ".sql", sql.replace("PR", pr)));
        }
        project.run(BUILDS);
        diff = diff("target", "production");
    }

    private CommandResult diff(String targetPath, String state, String... more) {
        List<String> arguments = new ArrayList<>(List.of(
                "dbt",
                "diff",
                "--on",
                "dev",
                "--target-path",
                project.path(targetPath),
                "--state",
                project.path(state)));
        arguments.addAll(List.of("--state-on", state.equals("target") ? "dev" : "prod"));
        Stream.of("dev", "prod")
                .forEach(name ->
                        arguments.add("--connection=" + name + "=jdbc:duckdb:" + project.path(name + ".duckdb")));
        arguments.addAll(List.of(more));
        if (!arguments.contains("--format")) {
            arguments.add("--format=json");
        }
        return CommandResult.of(arguments);
    }

    private Result resultOf(String table) {
        return diff.run().results().stream()
                .filter(result -> result.target().endsWith(table))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void modelsPairThroughTheManifests() {
        assertThat(resultOf("dev:main_s1.\"Moved.v1\""))
                .returns("prod:main_s0.\"Moved.v0\"", Result::source)
                .returns("MATCH", Result::verdict);
        assertThat(diff.json().path("newModels")).hasToString("[\"added\"]");
        assertThat(diff.json().path("removedModels")).hasToString("[\"dropped\"]");
        assertThat(diff.run().results()).hasSize(9);
    }

    @Test
    void separateUniqueTestsAreSeparateKeys() {
        assertThat(resultOf("two_tests").key()).containsExactly("person_id");
        assertThat(resultOf("two_tests").rows().changed()).isEqualTo(1);
    }

    @Test
    void aKeyThatThePullRequestBreaksStillPairsRows() {
        assertThat(resultOf("fans_out").key()).containsExactly("b", "a");
        assertThat(resultOf("fans_out").differences())
                .extracting(Difference::duplicate)
                .contains("DUPLICATE_TARGET");
    }

    @Test
    void aKeyThatDoesNotHoldIsNotUsed() {
        assertThat(resultOf("false_key").key()).containsExactly("a");
        assertThat(resultOf("false_key").rows().changed()).isEqualTo(1);
        assertThat(resultOf("false_key").warnings())
                .anyMatch(warning -> warning.contains("(b) was not used: it is not unique"));
        assertThat(resultOf("key_in_sql").verdict()).isEqualTo("MATCH");
        assertThat(resultOf("key_in_sql").warnings()).anyMatch(warning -> warning.contains("(a || b) was not used"));
    }

    @Test
    void aModelWithNoKeyIsComparedWhole() {
        assertThat(resultOf("keyless").key()).isEmpty();
        assertThat(resultOf("keyless").rows().added()).isEqualTo(1);
    }

    @Test
    void optionsComeFromAModelsMetaAndFromFlags() {
        assertThat(resultOf("stamped").verdict()).isEqualTo("MATCH");
        assertThat(resultOf("stamped").scope().excludedColumns()).containsExactly("stamp");

        CommandResult lenient =
                diff("target", "production", "--exclude", "email", "--exclude-tables", "broken*,f*,keyless");
        assertThat(lenient.run().results())
                .extracting(Result::verdict)
                .hasSize(4)
                .containsOnly("MATCH");
        assertThat(lenient.status()).isZero();
        assertThat(diff("target", "production", "--mask", "emial").out()).doesNotContain("p101");
        assertThat(diff.out()).contains("p101");
    }

    @Test
    void expectedDifferencesMayPassButFailedModelsMayNot() {
        assertThat(resultOf("broken").error()).contains("its status is \"error\"");
        assertThat(resultOf("broken_child").error()).contains("its status is \"skipped\"");
        assertThat(diff("target", "production", "--allow-differences").status()).isEqualTo(2);
        assertThat(diff("target", "production", "--exclude-tables", "broken*").status())
                .isEqualTo(1);

        CommandResult allowed = diff(
                "target", "production", "--exclude-tables", "broken*", "--allow-differences", "--format", "markdown");
        assertThat(allowed.status()).isZero();
        assertThat(allowed.out())
                .contains("**MISMATCH**", "**New models:** `added`")
                .doesNotContain("p101");
    }

    @Test
    void aTableIsNotComparedWithItself() {
        CommandResult same = diff("target", "target", "--exclude-tables", "broken*");
        assertThat(same.run().results())
                .hasSize(8)
                .allMatch(result -> result.error().contains("production's own table"));
        assertThat(same.status()).isEqualTo(2);
    }

    @Test
    void artifactsThatSayNothingOfABuildAreRefused() throws IOException {
        diff("compiled", "production").assertRefused("from dbt compile, which builds no model");
        diff("nowhere", "production").assertRefused("run_results.json does not exist", "--target-path");
        diff("target", "nowhere").assertRefused("manifest.json does not exist", "--state");

        String manifest = Files.readString(project.folder().resolve("production/manifest.json"));
        files.file("later/manifest.json", manifest.replace("manifest/v12", "manifest/v20"));
        diff("target", "later").assertRefused("manifest/v20", "manifest/v12");
        files.file("cut/manifest.json", manifest.substring(0, 5000));
        diff("target", "cut").assertRefused("cut short");
        files.file("mixed/manifest.json", manifest);
        files.file("mixed/run_results.json", Files.readString(project.folder().resolve("target/run_results.json")));
        diff("mixed", "production").assertRefused("a later dbt command has replaced it");
    }
}

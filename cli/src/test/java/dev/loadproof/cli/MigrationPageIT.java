package dev.loadproof.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.report.result.Documents;
import dev.loadproof.testkit.EngineClient;
import dev.loadproof.testkit.Needs;
import dev.loadproof.testkit.TestPostgres;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the commands of docs/migration.md as they stand. A block of text after one is what it must print. */
class MigrationPageIT {
    private static final Pattern STEP = Pattern.compile("(?s)```sh\n(.*?)```(?:\\s*```text\n(.*?)```)?");

    @Test
    void leadsFromADamagedCopyToTheSignOff(@TempDir Path folder) throws Exception {
        try (Stream<Path> files = Files.list(Needs.ROOT.resolve("examples/migration"))) {
            for (Path file : files.toList()) {
                Files.copy(file, folder.resolve(file.getFileName()));
            }
        }
        Files.createSymbolicLink(folder.resolve("chinook"), Needs.sharedData().resolve("chinook"));
        String path = Stream.of(Launched.LAUNCHER, EngineClient.program("duckdb"), EngineClient.program("psql"))
                .map(program -> program.getParent() + ":")
                .collect(joining("", "PATH=", System.getenv("PATH")));
        String url = "NEW_URL=" + TestPostgres.newDatabase().substring("jdbc:".length());

        for (MatchResult step : STEP.matcher(Files.readString(Needs.ROOT.resolve("docs/migration.md")))
                .results()
                .toList()) {
            CommandResult ran =
                    new Launched(folder, List.of("env", path, url, "bash", "-e", "-c", step.group(1))).awaitExit();
            assertThat(ran.status())
                    .as(step.group(1) + ran.out() + ran.err())
                    .isEqualTo(step.group(1).contains("# exits 1") ? 1 : 0);
            if (step.group(2) != null) {
                assertThat(ran.out()).isEqualTo(step.group(2));
            }
        }

        assertThat(Documents.JSON
                        .readTree(folder.resolve("first.json"))
                        .at("/summary/mismatch")
                        .asInt())
                .isEqualTo(5);
        assertThat(Documents.JSON
                        .readTree(folder.resolve("sign-off.json"))
                        .at("/summary/match")
                        .asInt())
                .isEqualTo(6);
        assertThat(Files.readString(folder.resolve("sign-off.html")))
                .contains("The new catalogue has no NULL texts", "revenue", "2328.6");
    }
}

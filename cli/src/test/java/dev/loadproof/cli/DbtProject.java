package dev.loadproof.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.testkit.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;

/** A copy of examples/dbt, and a shell in it that has the real dbt and our launcher on its path. */
record DbtProject(Path folder, Map<String, String> environment) {
    private static final Pattern SHELL_BLOCK = Pattern.compile("(?s)```sh\n(.*?)```");

    static DbtProject copiedTo(Path folder) throws IOException {
        Path dbt = Path.of(System.getenv().getOrDefault("LOADPROOF_TEST_DBT", "dbt"));
        Needs.require(
                Files.isExecutable(dbt), "the dbt of cli/src/test/python/dbt-requirements.txt (LOADPROOF_TEST_DBT)");
        FileSystemUtils.copyRecursively(Needs.ROOT.resolve("examples/dbt"), folder);
        return new DbtProject(
                folder,
                new HashMap<>(Map.of(
                        "PATH", dbt.getParent() + ":" + Launched.LAUNCHER.getParent() + ":" + System.getenv("PATH"),
                        "DO_NOT_TRACK", "1",
                        "DBT_USE_COLORS", "false")));
    }

    /** The shell commands that docs/dbt.md has under a heading. */
    static String commandsUnder(String heading) throws IOException {
        String section = Stream.of(
                        Files.readString(Needs.ROOT.resolve("docs/dbt.md")).split("\n#+ ", -1))
                .filter(text -> text.startsWith(heading + "\n"))
                .findFirst()
                .orElseThrow();
        String commands = SHELL_BLOCK
                .matcher(section)
                .results()
                .map(block -> block.group(1))
                .collect(joining());
        assertThat(commands).isNotBlank();
        return commands;
    }

    Launched start(String commands) throws IOException {
        List<String> command = new ArrayList<>(List.of("env"));
        environment.forEach((name, value) -> command.add(name + "=" + value));
        command.addAll(List.of("bash", "-ec", commands));
        return new Launched(folder, command);
    }

    /** Returns what the commands printed, which must all succeed. */
    String run(String commands) throws IOException, InterruptedException {
        CommandResult result = start(commands).awaitExit();
        assertThat(result.status()).as(result.out() + result.err()).isZero();
        return result.out();
    }

    String path(String name) {
        return folder.resolve(name).toString();
    }
}

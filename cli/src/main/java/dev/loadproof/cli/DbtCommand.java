package dev.loadproof.cli;

import dev.loadproof.cli.dbt.Invocation;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "dbt",
        description = "Check the models that the last dbt command built.",
        subcommands = {DbtLoadedCommand.class, DbtDiffCommand.class})
final class DbtCommand {
    static final class Project {
        @Option(
                names = "--on",
                required = true,
                paramLabel = "CONNECTION",
                description = "The connection to the warehouse that dbt built in.")
        String connection = "";

        @Option(
                names = "--target-path",
                paramLabel = "DIR",
                description =
                        "Where dbt wrote run_results.json and manifest.json (default: DBT_TARGET_PATH, else target).")
        private Path targetPath = Path.of(System.getenv().getOrDefault("DBT_TARGET_PATH", "target"));

        Invocation lastInvocation() {
            return Invocation.in(targetPath);
        }
    }
}

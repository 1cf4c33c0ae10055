package dev.loadproof.cli;

import dev.loadproof.report.export.Terminal;
import dev.loadproof.report.export.TextReport;
import dev.loadproof.report.result.Run;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "runs",
        description = "Look at the runs that the services have stored (default server: http://127.0.0.1:8080).",
        subcommands = {RunsCommand.ListCommand.class, RunsCommand.ShowCommand.class})
final class RunsCommand {

    @Command(name = "list", description = "List the newest runs.")
    static final class ListCommand implements Runnable {
        @Option(names = "--limit", paramLabel = "N", description = "How many (default: 20).")
        private int limit = 20;

        @Mixin
        private Output output;

        @SuppressWarnings("unused") // Every command takes these.
        @Mixin
        private ConfigOptions config;

        @Mixin
        private ServerOptions server;

        @Override
        public void run() {
            List<Run> runs = server.remote().runs(limit);
            List<List<String>> table = new ArrayList<>(List.of(List.of("RUN", "STARTED", "WHAT", "RESULT")));
            runs.forEach(run -> table.add(List.of(
                    run.runId(),
                    run.startedAt().truncatedTo(ChronoUnit.SECONDS).toString(),
                    run.title(),
                    TextReport.share(run))));
            output.print(Map.of("runs", runs), out -> Terminal.printTable(table, Set.of(), out));
        }
    }

    @Command(name = "show", description = "Print a run as it stands, and exit by its verdicts.")
    static final class ShowCommand implements Callable<Integer> {
        @Parameters(index = "0", paramLabel = "RUN_ID", description = "The run's id, as runs list shows it.")
        private String runId;

        @Mixin
        private ExitStatus exitStatus;

        @Mixin
        private Output output;

        @SuppressWarnings("unused") // Every command takes these.
        @Mixin
        private ConfigOptions config;

        @Mixin
        private ServerOptions server;

        @Override
        public Integer call() {
            Run run = server.remote().run(runId);
            output.print(run);
            return exitStatus.of(run);
        }
    }
}

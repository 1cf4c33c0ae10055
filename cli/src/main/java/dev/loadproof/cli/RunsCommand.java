package dev.loadproof.cli;

import dev.loadproof.cli.client.Progress;
import dev.loadproof.cli.client.RemoteClient;
import dev.loadproof.config.Names;
import dev.loadproof.report.export.Terminal;
import dev.loadproof.report.export.TextReport;
import dev.loadproof.report.result.Run;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "runs",
        description = "Look at and control the runs of the services (default server: http://127.0.0.1:8080).",
        subcommands = {
            RunsCommand.ListCommand.class,
            RunsCommand.ShowCommand.class,
            RunsCommand.Pause.class,
            RunsCommand.Resume.class,
            RunsCommand.Cancel.class,
            RunsCommand.Retry.class
        })
final class RunsCommand {

    @Command(name = "list", description = "List the newest runs.")
    static final class ListCommand implements Runnable {
        @Option(names = "--limit", paramLabel = "N", description = "How many (default: 20).")
        private int limit = 20;

        @Mixin
        private Output output;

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
        @Parameters(
                index = "0",
                paramLabel = "RUN_ID",
                description = "The run's id, as runs list shows it, or the id of a load.")
        private String id;

        @Mixin
        private ReportFiles files;

        @Mixin
        private ExitStatus exitStatus;

        @Mixin
        private Output output;

        @Mixin
        private ServerOptions server;

        @Override
        public Integer call() {
            files.check(Stream.empty());
            Run run = server.remote().run(server.runIdFor(id));
            output.print(run);
            files.write(run);
            return exitStatus.of(run);
        }
    }

    /** Each is named as its route is. */
    abstract static class Control implements Callable<Integer> {
        @Spec
        private CommandSpec command;

        @Parameters(
                index = "0",
                paramLabel = "RUN_ID",
                description = "The run's id, as runs list shows it, or the id of a load.")
        private String id;

        @Option(names = "--table", paramLabel = "TABLE", description = "Only this table of the run.")
        private @Nullable String table;

        @Option(names = "--wait", description = "Wait for the run's end, print it, and exit by its verdicts.")
        private boolean waits;

        @Mixin
        private ExitStatus exitStatus;

        @Mixin
        private Output output;

        @Mixin
        private ServerOptions server;

        @Override
        public Integer call() {
            RemoteClient client = server.remote();
            String runId = server.runIdFor(id);
            Run run = client.control(runId, command.name(), table);
            if (!waits) {
                output.print(
                        run,
                        out -> out.println("Run " + Terminal.visible(runId) + " is "
                                + Names.fold(run.status().name()) + "."));
                return ExitStatus.MATCH;
            }
            Run ended = client.awaitRun(runId, Progress.NONE);
            output.print(ended);
            return exitStatus.of(ended);
        }
    }

    @Command(name = "pause", description = "Stop a run's queries, and hold its unfinished tables back.")
    static final class Pause extends Control {}

    @Command(name = "resume", description = "Let a paused run go on.")
    static final class Resume extends Control {}

    @Command(name = "cancel", description = "Stop a run's queries, and end its unfinished tables as CANCELLED.")
    static final class Cancel extends Control {}

    @Command(name = "retry", description = "Compare again what did not match, and what is stale.")
    static final class Retry extends Control {}
}

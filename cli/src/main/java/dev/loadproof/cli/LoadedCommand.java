package dev.loadproof.cli;

import dev.loadproof.cli.client.Progress;
import dev.loadproof.cli.client.RemoteClient;
import dev.loadproof.report.export.Terminal;
import dev.loadproof.report.result.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "loaded",
        description = "Announce to the services a load that another tool did (default server: http://127.0.0.1:8080).")
final class LoadedCommand implements Callable<Integer> {
    @Parameters(index = "0", paramLabel = "TABLE", description = "connection:schema.table")
    private String table;

    @Option(
            names = "--file",
            paramLabel = "FILE",
            description = "A file, folder or glob that was loaded, to compare the table with. Repeatable.")
    private List<String> files = new ArrayList<>();

    @Option(
            names = "--full-refresh",
            description = "The load replaced the table's rows, so it should hold the files' rows and no others.")
    private boolean fullRefresh;

    @Option(names = "--batch", paramLabel = "ID", description = "The batch that the load belongs to.")
    private @Nullable String batchId;

    @Option(
            names = "--load-id",
            paramLabel = "ID",
            description = "An id of your own; announcing it again changes nothing.")
    private @Nullable String loadId;

    @Option(names = "--wait", description = "Wait for the verdicts, print them, and exit by them.")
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
        RemoteClient.Announced announced = client.announce(new Request()
                .with("table", table)
                .with("files", Request.located(files))
                .with("mode", fullRefresh ? "FULL_REFRESH" : null)
                .with("batchId", batchId)
                .with("loadId", loadId)
                .toJson());
        if (!waits) {
            output.print(
                    announced,
                    out -> out.println(Terminal.visible("Announced load " + announced.loadId()
                            + ". For its verdicts: loadproof runs show " + announced.runId())));
            return ExitStatus.MATCH;
        }
        Run run = client.awaitRun(announced.runId(), Progress.NONE);
        output.printAnswer(run);
        return exitStatus.of(run);
    }
}

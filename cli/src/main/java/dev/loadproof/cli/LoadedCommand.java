package dev.loadproof.cli;

import dev.loadproof.cli.client.Announcements;
import dev.loadproof.cli.client.Progress;
import dev.loadproof.cli.client.RemoteClient;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.report.export.Terminal;
import dev.loadproof.report.result.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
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
    @Parameters(
            arity = "1..*",
            paramLabel = "TABLE",
            description = "connection:schema.table, or a pattern such as wh:raw.*. Several may be given.")
    private List<String> tables;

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
        Request request = new Request()
                .with("mode", fullRefresh ? "FULL_REFRESH" : null)
                .with("batchId", batchId)
                .with("loadId", loadId);
        return tables.size() == 1 && !TableReference.parse(tables.get(0)).isPattern()
                ? announceOne(
                        request.with("table", tables.get(0)).with("files", Request.located(files)), server.remote())
                : announceAll(request.with("tables", tables), server.remote());
    }

    private int announceAll(Request request, RemoteClient client) {
        if (!files.isEmpty()) {
            throw LoadproofException.invalid(
                    "--file names what was loaded into one table. Announce each table with its own files.");
        }
        Announcements sent = client.announceAll(request.toJson());
        if (!waits) {
            output.print(
                    Map.of("announced", sent.announced()),
                    out -> sent.announced().forEach(load -> out.println(lineOf(load))));
            return ExitStatus.MATCH;
        }
        Run run = client.awaitAll(sent.announced().get(0).loadId(), "loads of " + String.join(", ", tables), sent);
        output.printAnswer(run);
        return exitStatus.of(run);
    }

    static String lineOf(Announcements.Load load) {
        return Terminal.visible(
                "Announced " + load.table() + ". For its verdicts: loadproof runs show " + load.runId());
    }

    private int announceOne(Request request, RemoteClient client) {
        RemoteClient.Announced announced = client.announce(request.toJson());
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

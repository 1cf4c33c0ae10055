package dev.loadproof.cli;

import dev.loadproof.cli.client.Client;
import dev.loadproof.cli.client.Progress;
import dev.loadproof.cli.client.RemoteClient;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.load.LoadState;
import dev.loadproof.load.LoadSummary;
import dev.loadproof.model.outcome.Scope;
import dev.loadproof.report.export.Terminal;
import dev.loadproof.report.result.Run;
import dev.loadproof.schemas.Verdict;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What the commands that load rows share: their options, and how they print a load and its proof. */
abstract class LoadRows implements Callable<Integer> {
    @Parameters(index = "0", paramLabel = "TABLE", description = "connection:schema.table")
    private String table;

    @Mixin
    private LoadFlags flags;

    @Option(names = "--dry-run", description = "Check the files and print the statements, but change nothing.")
    private boolean dryRun;

    @Option(
            names = "--wait",
            description =
                    "With --server, wait for the comparisons with the table's twins too, and exit by all the verdicts.")
    private boolean waits;

    @Mixin
    private StructureFlags structure;

    @Mixin
    private CsvFlags csv;

    @Mixin
    private ExitStatus exitStatus;

    @Mixin
    private Output output;

    @Mixin
    private ServerOptions server;
    /** Adds the mode, and the members that only it has. */
    abstract Request addModeTo(Request request);

    @Override
    public Integer call() {
        Map<String, Object> request = structure
                .addTo(addModeTo(flags.request()))
                .with("table", table)
                .with("csv", csv.given())
                .with("dryRun", dryRun)
                .members();
        if (dryRun) {
            List<String> statements = server.client().plan(request);
            output.print(Map.of("statements", statements), out -> statements.forEach(sql -> out.println(sql + ";")));
            return ExitStatus.MATCH;
        }
        if (waits && !server.isGiven()) {
            throw LoadproofException.invalid(
                    "--wait is for the twins' verdicts, which only the services give. Pass --server, or leave it out.");
        }
        Client client = server.client();
        Client.ProvedLoad proved;
        try (ProgressBar progress = output.progressBar()) {
            proved = client.load(request, progress::step);
        }
        LoadSummary load = proved.load();
        boolean failed = load.state() == LoadState.FAILED;
        if (failed) {
            output.printError(String.valueOf(load.error()));
        } else if (output.isForPeople()) {
            describe(load, output.out());
        }
        Run run = waits && !failed && client instanceof RemoteClient remote
                ? remote.awaitRun(proved.proof().runId(), Progress.NONE)
                : proved.proof();
        if (!failed || !output.isForPeople()) {
            output.print(run, "load", load);
        }
        if (!failed && output.isForPeople()) {
            proved.proof().listedResults().stream()
                    .filter(proof -> proof.is(Verdict.MATCH))
                    .flatMap(proof -> Stream.ofNullable(proof.scope().options().get(Scope.ALSO_CHECKED)))
                    .forEach(fact -> output.out().println(Terminal.visible("The proof also shows that " + fact + ".")));
        }
        return failed ? ExitStatus.NO_PROOF : exitStatus.of(run);
    }

    private static void describe(LoadSummary load, PrintWriter out) {
        load.skippedFiles()
                .forEach(file -> out.println(Terminal.visible(
                        "Skipped " + file + ": the table has had it before. --force loads it again.")));
        BiFunction<Long, String, String> also =
                (count, what) -> count == 0 ? "" : ", " + Terminal.number(count) + " " + what;
        out.println(Terminal.visible("Loaded " + Terminal.counted(load.rowsInserted(), "row") + " into " + load.table()
                + also.apply(load.rowsUpdated(), "updated") + also.apply(load.rowsSkipped(), "skipped")
                + also.apply(load.rowsRejected(), "rejected") + also.apply(load.rowsDeleted(), "deleted") + " (load "
                + load.loadId() + ")."));
        out.println();
    }
}

package dev.loadproof.cli;

import dev.loadproof.cli.client.Client;
import dev.loadproof.load.LoadState;
import dev.loadproof.load.LoadSummary;
import dev.loadproof.report.export.Terminal;
import java.io.PrintWriter;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "load",
        description = "Load files into a table, and prove that it holds them.",
        subcommands = LoadCommand.CopyCommand.class)
final class LoadCommand {

    @Command(
            name = "copy",
            description =
                    "Append CSV or Parquet files to a table, creating its schema and itself if absent. The exit status is that of the proof.",
            footer = {"", "Example:", "  loadproof load copy wh:raw.orders 'exports/orders_*.csv' --batch 7"})
    static final class CopyCommand implements Callable<Integer> {
        @Parameters(index = "0", paramLabel = "TABLE", description = "connection:schema.table")
        private String table;

        @Parameters(index = "1..*", arity = "1..*", paramLabel = "FILE", description = "Files, folders or globs.")
        private List<String> files;

        @Option(names = "--full-refresh", description = "Replace the table's rows.")
        private boolean fullRefresh;

        @Option(names = "--force", description = "Load a file even if the table has had the same bytes before.")
        private boolean force;

        @Option(names = "--batch", paramLabel = "ID", description = "The batch that this load belongs to.")
        private @Nullable String batchId;

        @Option(
                names = "--load-id",
                paramLabel = "ID",
                description = "An id of your own; running the command again with it loads nothing more.")
        private @Nullable String loadId;

        @Mixin
        private ExitStatus exitStatus;

        @Mixin
        private Output output;

        @Mixin
        private ConfigOptions config;

        @Mixin
        private ServerOptions server;

        @Override
        public Integer call() {
            Request request = new Request()
                    .with("mode", "copy")
                    .with("table", table)
                    .with("files", Request.located(files))
                    .with("fullRefresh", fullRefresh)
                    .with("force", force)
                    .with("batchId", batchId)
                    .with("loadId", loadId);
            Client.ProvedLoad proved = server.client(config).load(request.toJson());
            LoadSummary load = proved.load();
            boolean failed = load.state() == LoadState.FAILED;
            if (failed) {
                output.printError(String.valueOf(load.error()));
            } else if (output.isForPeople()) {
                describe(load, output.out());
            }
            if (!failed || !output.isForPeople()) {
                output.print(proved.proof(), "load", load);
            }
            return failed ? ExitStatus.NO_PROOF : exitStatus.of(proved.proof());
        }

        private static void describe(LoadSummary load, PrintWriter out) {
            load.skippedFiles()
                    .forEach(file -> out.println(Terminal.visible(
                            "Skipped " + file + ": the table has had it before. --force loads it again.")));
            String replaced = load.rowsDeleted() == 0 ? "" : " in place of " + Terminal.number(load.rowsDeleted());
            out.println(Terminal.visible("Loaded " + Terminal.counted(load.rowsInserted(), "row") + replaced + " into "
                    + load.table() + " (load " + load.loadId() + ")."));
            out.println();
        }
    }
}

package dev.loadproof.cli;

import dev.loadproof.cli.client.Client;
import dev.loadproof.load.LoadState;
import dev.loadproof.load.LoadSummary;
import dev.loadproof.model.reference.FileRoots;
import dev.loadproof.report.export.Terminal;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What the commands that load rows share: their options, and how they print a load and its proof. */
abstract class LoadRows implements Callable<Integer> {
    @Parameters(index = "0", paramLabel = "TABLE", description = "connection:schema.table")
    private String table;

    @Option(
            names = "--key",
            split = ",",
            paramLabel = "COLUMN",
            description = "The columns that identify a row, for a merge or --deduplicate.")
    private @Nullable List<String> key;

    @Option(
            names = "--order-by",
            split = ",",
            paramLabel = "COLUMN",
            description = "The columns that tell which of a key's rows is the newest (default: the last in the files).")
    private @Nullable List<String> orderBy;

    @Option(
            names = "--columns",
            split = ",",
            paramLabel = "COLUMN",
            description = "Load only these of the files' columns.")
    private @Nullable List<String> columns;

    @Option(
            names = "--column",
            paramLabel = "NAME=EXPR",
            description = "Compute a column from the files' own. Repeatable.")
    private @Nullable List<String> expressions;

    @Option(names = "--case-sensitive", arity = "0", description = "Match columns by their exact spelling.")
    private @Nullable Boolean caseSensitive;

    @Option(
            names = "--clean-names",
            arity = "0",
            description = "Turn hyphens, spaces and other signs in the files' column names into underscores.")
    private @Nullable Boolean cleanNames;

    @Option(
            names = "--metadata",
            arity = "0",
            description = "Add the columns _file_name, _row_number and _load_timestamp.")
    private @Nullable Boolean metadata;

    @Option(
            names = "--metadata-column",
            paramLabel = "KIND=NAME",
            description = "Add file-name, row-number or load-time under this name. Repeatable.")
    private @Nullable Map<String, String> metadataColumns;

    @Option(
            names = "--on-error",
            paramLabel = "fail|continue",
            description = "Whether a bad row fails the load (the default) or is set aside.")
    private @Nullable String onError;

    @Option(
            names = "--rejects",
            paramLabel = "FILE",
            description = "The CSV file for rows that are set aside (default: a new one in the working directory).")
    private @Nullable String rejects;

    @Option(
            names = "--stage-format",
            paramLabel = "FORMAT",
            description = "For files that Snowflake reads: a named file format, or options such as 'TYPE = JSON'.")
    private @Nullable String stageFormat;

    @Option(
            names = "--storage-integration",
            paramLabel = "NAME",
            description = "The integration through which Snowflake reads an s3, gcs or azure URL.")
    private @Nullable String storageIntegration;

    @Option(names = "--batch", paramLabel = "ID", description = "The batch that this load belongs to.")
    private @Nullable String batchId;

    @Option(
            names = "--load-id",
            paramLabel = "ID",
            description = "An id of your own; running the command again with it loads nothing more.")
    private @Nullable String loadId;

    @Option(names = "--dry-run", description = "Check the files and print the statements, but change nothing.")
    private boolean dryRun;

    @Mixin
    private StructureFlags structure;

    @Mixin
    private CsvFlags csv;

    @Mixin
    private ExitStatus exitStatus;

    @Mixin
    private Output output;

    @Mixin
    private ConfigOptions config;

    @Mixin
    private ServerOptions server;
    /** The mode, and the members that only it has. */
    abstract Request request();

    @Override
    public Integer call() {
        Map<String, Object> request = structure
                .addTo(request())
                .with("table", table)
                .with("key", key)
                .with("orderBy", orderBy)
                .with("columns", columns)
                .with("column", expressions)
                .with("caseSensitive", caseSensitive)
                .with("cleanNames", cleanNames)
                .with("metadata", metadataColumns != null ? metadataColumns : metadata)
                .with("onError", onError)
                .with(
                        "rejects",
                        rejects == null ? null : FileRoots.pathOf(rejects).toString())
                .with("stageFormat", stageFormat)
                .with("storageIntegration", storageIntegration)
                .with("csv", csv.given())
                .with("batchId", batchId)
                .with("loadId", loadId)
                .with("dryRun", dryRun)
                .members();
        if (dryRun) {
            List<String> statements = server.client(config).plan(request);
            output.print(Map.of("statements", statements), out -> statements.forEach(sql -> out.println(sql + ";")));
            return ExitStatus.MATCH;
        }
        Client.ProvedLoad proved;
        try (ProgressBar progress = output.progressBar()) {
            proved = server.client(config).load(request, progress::step);
        }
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
        BiFunction<Long, String, String> also =
                (count, what) -> count == 0 ? "" : ", " + Terminal.number(count) + " " + what;
        out.println(Terminal.visible("Loaded " + Terminal.counted(load.rowsInserted(), "row") + " into " + load.table()
                + also.apply(load.rowsUpdated(), "updated") + also.apply(load.rowsSkipped(), "skipped")
                + also.apply(load.rowsRejected(), "rejected") + also.apply(load.rowsDeleted(), "deleted") + " (load "
                + load.loadId() + ")."));
        out.println();
    }
}

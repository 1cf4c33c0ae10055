package dev.loadproof.cli;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.report.result.Run;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "compare",
        description = "Compare two tables, two schemas, two files, or a file and a table.",
        footer = {
            "",
            "Examples:",
            "  loadproof compare wh:staging.orders wh:prod.orders --key order_id",
            "  loadproof compare 'wh:staging.*' 'wh:prod.*' --format csv",
            "  loadproof compare old.csv new.parquet"
        })
final class CompareCommand implements Callable<Integer> {
    @Parameters(
            index = "0",
            arity = "0..1",
            paramLabel = "SOURCE",
            description =
                    "What is trusted: connection:schema.table, a pattern such as wh:sales.*, or a CSV or Parquet file, folder or glob.")
    private @Nullable String source;

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "TARGET",
            description = "What is being checked, written likewise.")
    private @Nullable String target;

    @Option(
            names = "--pair",
            paramLabel = "NAME",
            description = "Compare this pair from loadproof.yml, instead of SOURCE and TARGET.")
    private @Nullable String pair;

    @Option(
            names = "--key",
            split = ",",
            paramLabel = "COLUMN",
            description = "The columns that identify a row (default: the primary key, else one that is inferred).")
    private @Nullable List<String> key;

    @Option(names = "--no-key", description = "Compare whole rows, and look for no key.")
    private boolean noKey;

    @Option(names = "--exclude", split = ",", paramLabel = "COLUMN", description = "Leave these columns out.")
    private @Nullable List<String> exclude;

    @Option(
            names = "--exclude-tables",
            split = ",",
            paramLabel = "PATTERN",
            description = "Leave these tables out of a sweep, as in tmp_*.")
    private @Nullable List<String> excludeTables;

    @Option(
            names = "--where",
            paramLabel = "SQL",
            description = "Compare only the rows that meet this condition, on both sides.")
    private @Nullable String where;

    @Option(
            names = "--max-differences",
            paramLabel = "N",
            description = "List at most so many differing rows per table (default: 1000). The counts stay exact.")
    private @Nullable String maxDifferences;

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
        if (noKey && key != null) {
            throw LoadproofException.invalid("--key and --no-key contradict each other. Give one of them.");
        }
        if (pair == null ? target == null : source != null) {
            throw LoadproofException.invalid(
                    "Give either SOURCE and TARGET, or --pair NAME. See loadproof compare --help.");
        }
        Request request = new Request()
                .with("pair", pair)
                .with("source", Request.located(source))
                .with("target", Request.located(target))
                .with("key", noKey ? List.of() : key)
                .with("exclude", exclude)
                .with("excludeTables", excludeTables)
                .with("where", where)
                .with("maxDifferences", maxDifferences);
        Run run;
        try (ProgressBar progress = output.progressBar()) {
            run = server.client(config).compare(request.toJson(), progress);
        }
        output.printAnswer(run);
        return exitStatus.of(run);
    }
}

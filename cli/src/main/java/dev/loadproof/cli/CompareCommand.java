package dev.loadproof.cli;

import dev.loadproof.cli.client.Client;
import dev.loadproof.cli.client.DirectClient;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.report.result.Run;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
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
                    "What is trusted: connection:schema.table, a pattern such as wh:sales.*, or a CSV, JSON or Parquet file, folder or glob.")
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

    @Mixin
    private CompareFlags options;

    @Option(
            names = "--differences-file",
            paramLabel = "FILE",
            description = "Write every differing row to this .csv or .parquet file.")
    private @Nullable Path differencesFile;

    @Option(
            names = "--only-failed",
            paramLabel = "RESULT.json",
            description =
                    "Only the tables that did not match in this earlier result; says what is fixed, what still fails and what is new.")
    private @Nullable Path onlyFailed;

    @Option(
            names = "--keys-from",
            paramLabel = "FILE",
            description =
                    "Only the rows of these keys: a --differences-file, or a file whose columns are the key. Heals no state.")
    private @Nullable Path keysFrom;

    @Mixin
    private ReportFiles reports;

    @Mixin
    private EstimateOptions estimate;

    @Mixin
    private ExitStatus exitStatus;

    @Mixin
    private Output output;

    @Mixin
    private ServerOptions server;

    @Override
    public Integer call() {

        reports.check(Stream.of(Request.located(source), Request.located(target), differencesFile, keysFrom));
        if (estimate.isConfirming()) {
            return print(estimate.execute(server, output));
        }
        EarlierRun earlier = onlyFailed == null ? null : EarlierRun.read(onlyFailed);
        if (earlier != null && pair == null && source == null) {
            pair = earlier.pair();
        }
        if (pair == null ? target == null : source != null) {
            throw LoadproofException.invalid(
                    "Give either SOURCE and TARGET, or --pair NAME. See loadproof compare --help.");
        }
        Request asked = options.request()
                .with("pair", pair)
                .with("source", Request.located(source))
                .with("target", Request.located(target));
        if (earlier != null) {
            earlier.requireToBeOf(pair, source, target);
            earlier.narrow(asked);
        }
        KeysFile keys = keysFrom == null ? null : KeysFile.read(keysFrom);
        if (keys != null) {
            keys.narrow(asked);
        }
        if (estimate.wantsEstimate()) {
            estimate.printEstimate(asked, server, output);
            return ExitStatus.MATCH;
        }
        Map<String, Object> request = asked.members();
        Client client = server.client();
        Run run;
        try (ProgressBar progress = output.progressBar()) {
            if (differencesFile == null) {
                run = client.compare(request, progress);
            } else if (client instanceof DirectClient direct) {
                run = direct.compare(request, progress, differencesFile);
            } else {
                run = server.up().compare(request, differencesFile);
            }
        }
        return print(
                earlier != null
                        ? run.with(earlier.followedBy(run, keys == null && !request.containsKey("table")))
                        : keys != null ? run.with(keys.followedBy(run)) : run);
    }

    private int print(Run run) {
        run.listedResults()
                .forEach(result -> result.statements()
                        .forEach(sql -> (output.isForPeople() ? output.out() : output.err()).println(sql + "\n")));
        output.printAnswer(run);
        reports.write(run);
        return exitStatus.of(run);
    }
}

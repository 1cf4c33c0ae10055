package dev.loadproof.cli;

import static java.util.Objects.requireNonNull;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.report.export.EstimateReport;
import dev.loadproof.report.result.Prepared;
import dev.loadproof.report.result.Run;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.Spec;

/** The two steps of a comparison that is sized first. */
final class EstimateOptions {
    /** The flags that say where to send a request and how to print its answer, and so change nothing in it. */
    private static final Set<String> BESIDE_THE_REQUEST = Set.of(
            "--confirm",
            "--server",
            "--load-server",
            "--timeout",
            "--format",
            "--output",
            "--config",
            "--connection",
            "--allow-unproven");

    @Spec(Spec.Target.MIXEE)
    private CommandSpec command;

    @Option(
            names = "--estimate",
            description =
                    "Check the request and print how much it would read, but compare nothing. A server also gives a confirmation.")
    private boolean estimate;

    @Option(
            names = "--confirm",
            paramLabel = "CONFIRMATION",
            description = "Run the comparison that --estimate prepared on a server, instead of SOURCE and TARGET.")
    private @Nullable String confirmation;

    boolean wantsEstimate() {
        return estimate;
    }

    boolean isConfirming() {
        return confirmation != null;
    }

    void printEstimate(Request request, ServerOptions server, Output output) {
        Prepared prepared = server.client().prepare(request.members());
        output.print(prepared, out -> EstimateReport.print(prepared, out));
    }

    Run execute(ServerOptions server, Output output) {
        ParseResult given = command.commandLine().getParseResult();
        if (!given.matchedPositionals().isEmpty()
                || !given.matchedOptions().stream()
                        .map(OptionSpec::longestName)
                        .allMatch(BESIDE_THE_REQUEST::contains)) {
            throw LoadproofException.invalid(
                    "A confirmation is fixed to the request that was estimated. Give --confirm without tables or their options, or estimate again.");
        }
        try (ProgressBar progress = output.progressBar()) {
            return server.remote().execute(requireNonNull(confirmation), progress);
        }
    }
}

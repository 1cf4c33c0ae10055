package dev.loadproof.cli;

import static java.util.Objects.requireNonNullElse;

import dev.loadproof.report.export.Terminal;
import dev.loadproof.report.export.TextReport;
import dev.loadproof.report.result.Documents;
import dev.loadproof.report.result.Result;
import dev.loadproof.schemas.Verdict;
import java.io.PrintWriter;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

@Command(
        name = "status",
        description =
                "Show which tables are new among those that do not match, worse, the same or healed. Exit by those that are not muted.")
final class StatusCommand implements Callable<Integer> {
    private static final List<String> GROUPS = List.of("new", "worse", "same", "healed");

    @Option(
            names = "--since",
            paramLabel = "TIME",
            description = "How far back to look, as in 12h; or a date or a time (default: 1d).")
    private String since = "1d";

    @Mixin
    private ExitStatus exitStatus;

    @Mixin
    private Output output;

    @Mixin
    private ServerOptions server;

    @Override
    public Integer call() {
        JsonNode status = server.remote().status(since);
        output.print(status, out -> print(status, out));
        return GROUPS.stream()
                .flatMap(group -> status.path(group).valueStream())
                .filter(entry -> !entry.hasNonNull("mutedUntil"))
                .mapToInt(entry -> exitStatus.of(resultIn(entry)))
                .max()
                .orElse(ExitStatus.MATCH);
    }

    private static void print(JsonNode status, PrintWriter out) {
        List<List<String>> table =
                new ArrayList<>(List.of(List.of("CHANGE", "TABLE", "AGAINST", "VERDICT", "SINCE", "WHAT")));
        for (String group : GROUPS) {
            for (JsonNode entry : status.path(group)) {
                Result result = resultIn(entry);
                String muted = entry.hasNonNull("mutedUntil")
                        ? "[muted until " + timeIn(entry, "mutedUntil") + ": "
                                + entry.path("muteReason").asString() + "] "
                        : "";
                table.add(List.of(
                        group,
                        result.target(),
                        requireNonNullElse(result.source(), ""),
                        result.verdict(),
                        timeIn(entry, "since"),
                        muted + findingOf(result)));
            }
        }
        if (table.size() > 1) {
            Terminal.printTable(table, Set.of(), out);
        }
        out.println("Since " + timeIn(status, "since") + ": "
                + GROUPS.stream()
                        .map(group -> status.path(group).size() + " " + group)
                        .collect(Collectors.joining(", "))
                + ".");
    }

    private static String findingOf(Result result) {
        return switch (Verdict.valueOf(result.verdict())) {
            case MATCH -> "";
            case MISMATCH -> TextReport.headline(result);
            default -> requireNonNullElse(result.error(), String.join(" ", result.warnings()));
        };
    }

    static String timeIn(JsonNode entry, String member) {
        return Instant.parse(entry.path(member).asString())
                .truncatedTo(ChronoUnit.SECONDS)
                .toString();
    }

    static Result resultIn(JsonNode entry) {
        return Documents.JSON.treeToValue(entry, Result.class);
    }
}

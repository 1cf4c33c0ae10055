package dev.loadproof.cli;

import dev.loadproof.report.export.Terminal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import tools.jackson.databind.JsonNode;

@Command(
        name = "lineage",
        description =
                "Show the outputs that OpenLineage events have named, why some matched nothing, and the line of YAML that would match them.")
final class LineageCommand implements Callable<Integer> {
    @Mixin
    private Output output;

    @Mixin
    private ServerOptions server;

    @Override
    public Integer call() {
        JsonNode answer = server.remote().lineageOutputs();
        output.print(answer, out -> linesOf(answer).forEach(line -> out.println(Terminal.visible(line))));
        return ExitStatus.MATCH;
    }

    private static List<String> linesOf(JsonNode answer) {
        List<String> lines = new ArrayList<>();
        // The outputs of an unknown namespace share their advice.
        Map<List<String>, List<String>> namesByAdvice = new LinkedHashMap<>();
        for (JsonNode output : answer.path("outputs")) {
            String name = output.path("namespace").asString() + " "
                    + output.path("name").asString();
            output.path("tables").forEach(table -> lines.add(name + " is checked as " + table.asString() + "."));
            if (output.path("tables").isEmpty()) {
                namesByAdvice
                        .computeIfAbsent(
                                List.of(
                                        "  " + output.path("reason").asString(),
                                        "    " + output.path("yaml").asString()),
                                advice -> new ArrayList<>())
                        .add(name + " matched nothing.");
            }
        }
        namesByAdvice.forEach((advice, names) -> {
            lines.addAll(names);
            lines.addAll(advice);
        });
        if (lines.isEmpty()) {
            lines.add(
                    "No finished run has named an output. Check the producer's OPENLINEAGE_URL and OPENLINEAGE_API_KEY, and its log: a send that fails does not fail the job.");
        }
        long unfinished = answer.path("unfinishedRuns").asLong();
        if (unfinished > 0) {
            lines.add("Runs that have named outputs, and have neither completed nor failed: " + unfinished + ".");
        }
        return lines;
    }
}

package dev.loadproof.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.report.result.Documents;
import dev.loadproof.report.result.Result;
import dev.loadproof.report.result.Run;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** What a command printed, and how it ended. */
record CommandResult(int status, String out, String err) {

    /** Runs the command in this process. */
    static CommandResult of(List<String> arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = Main.run(arguments.toArray(String[]::new), new PrintWriter(out, true), new PrintWriter(err, true));
        return new CommandResult(status, out.toString(), err.toString());
    }

    JsonNode json() {
        assertThat(out).as(err).startsWith("{");
        return Documents.JSON.readTree(out);
    }

    Run run() {
        return Documents.JSON.treeToValue(json(), Run.class);
    }

    Result only() {
        assertThat(run().results()).hasSize(1);
        return run().results().get(0);
    }

    /** Asserts that the command failed with one line that says so. */
    void assertRefused(String... phrases) {
        assertThat(status).as(out).isEqualTo(2);
        assertThat(err).hasLineCount(1).startsWith("loadproof: ").contains(phrases);
    }
}

package dev.loadproof.cli;

import dev.loadproof.report.export.Export;
import dev.loadproof.report.export.NameList;
import dev.loadproof.report.export.PullRequestComment;
import dev.loadproof.report.export.Terminal;
import dev.loadproof.report.export.TextReport;
import dev.loadproof.report.result.Documents;
import dev.loadproof.report.result.Result;
import dev.loadproof.report.result.Run;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.List;
import java.util.function.Consumer;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.databind.node.ObjectNode;

/** Where and how a command prints: results to standard output, everything else to standard error. */
final class Output {
    enum Format {
        TABLE,
        JSON,
        CSV,
        MARKDOWN,
        JUNIT,
        HTML
    }

    @Spec(Spec.Target.MIXEE)
    private CommandSpec command;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description =
                    "table (the default) or json; for a report also csv (a line per pair of tables), markdown, junit or html.")
    private Format format = Format.TABLE;

    /** Java cannot tell whether one stream alone is a terminal, so the launcher says. */
    static boolean isTerminal(String stream) {
        return System.getProperty("loadproof.terminal", "").contains(stream);
    }

    PrintWriter out() {
        return command.commandLine().getOut();
    }

    PrintWriter err() {
        return command.commandLine().getErr();
    }

    boolean isForPeople() {
        return format == Format.TABLE;
    }

    ProgressBar progressBar() {
        return new ProgressBar(isTerminal("stderr") ? err() : new PrintWriter(Writer.nullWriter()));
    }

    /** A run that is nothing but one error is a mistake in the command, and gets one line like any other. */
    void printAnswer(Run run) {
        List<Result> results = run.listedResults();
        String error = results.size() == 1 ? results.get(0).error() : null;
        if (error != null) {
            printError(error);
        }
        if (error == null || !isForPeople()) {
            print(run);
        }
    }

    void printError(String message) {
        err().println("loadproof: " + Terminal.visible(message));
    }

    void print(Run run) {
        switch (format) {
            case TABLE -> new TextReport(out()).print(run);
            case JSON -> printJson(run);
            case CSV, MARKDOWN, JUNIT, HTML -> Export.valueOf(format.name()).print(run, out());
        }
    }

    /** A run with one more member in its JSON. */
    void print(Run run, String member, Object value) {
        if (format == Format.JSON) {
            printJson(Documents.JSON.<ObjectNode>valueToTree(run).putPOJO(member, value));
        } else {
            print(run);
        }
    }

    /** A run, and lists of what it leaves out. As Markdown it fits a comment on a pull request. */
    void print(Run run, List<NameList> lists) {
        switch (format) {
            case JSON -> {
                ObjectNode document = Documents.JSON.valueToTree(run);
                lists.forEach(list -> document.putPOJO(list.member(), list.names()));
                printJson(document);
            }
            case MARKDOWN -> PullRequestComment.print(run, lists, out());
            default -> {
                print(run);
                lists.forEach(list -> list.asText().ifPresent((isForPeople() ? out() : err())::println));
            }
        }
    }

    /** Something that is not a report, and so has no exports. */
    void print(Object document, Consumer<PrintWriter> forPeople) {
        if (isForPeople()) {
            forPeople.accept(out());
        } else {
            printJson(document);
        }
    }

    private void printJson(Object document) {
        Documents.JSON
                .writerWithDefaultPrettyPrinter()
                .without(StreamWriteFeature.AUTO_CLOSE_TARGET)
                .writeValue(out(), document);
        out().println();
    }
}

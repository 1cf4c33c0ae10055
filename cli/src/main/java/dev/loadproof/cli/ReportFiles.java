package dev.loadproof.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.report.export.Export;
import dev.loadproof.report.export.TextReport;
import dev.loadproof.report.result.Documents;
import dev.loadproof.report.result.Run;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flag --output: one run in any number of files, each in the format of its name. */
final class ReportFiles {
    @Option(
            names = "--output",
            paramLabel = "FILE",
            description =
                    "Also write the report to this .json, .html, .md, .csv, .xml (JUnit) or .txt file. Repeatable.")
    private List<Path> files = new ArrayList<>();

    /** Fails before any work is done. {@code inUse} has the other files of the command, which a report must not replace. */
    void check(Stream<@Nullable Object> inUse) {
        Set<String> taken = inUse.filter(Objects::nonNull)
                .map(name -> name instanceof Path path
                        ? path.toAbsolutePath().normalize().toString()
                        : name.toString())
                .collect(Collectors.toSet());
        for (Path file : files) {
            formatOf(file);
            Path path = file.toAbsolutePath().normalize();
            if (taken.contains(path.toString())) {
                throw LoadproofException.invalid("--output would overwrite " + file
                        + ", which this command also uses. Give the report another name.");
            }
            Path folder = requireNonNull(path.getParent());
            if (Files.isDirectory(path)
                    || !Files.isDirectory(folder)
                    || !Files.isWritable(Files.exists(path) ? path : folder)) {
                throw LoadproofException.invalid(file + " cannot be written. Name a file in a folder that exists.");
            }
        }
    }

    void write(Run run) {
        for (Path file : files) {
            try (PrintWriter out = new PrintWriter(file.toFile(), UTF_8)) {
                formatOf(file).accept(run, out);
                if (out.checkError()) {
                    throw new IOException("the disk may be full");
                }
            } catch (IOException e) {
                throw LoadproofException.invalid(
                        file + " cannot be written (" + e.getMessage() + "). Name another file.", e);
            }
        }
    }

    private static BiConsumer<Run, PrintWriter> formatOf(Path file) {
        return switch (Names.fold(file.toString()).replaceFirst("(?s).*[.]|.*", "")) {
            case "json" ->
                (run, out) -> Documents.JSON.writerWithDefaultPrettyPrinter().writeValue(out, run);
            case "html", "htm" -> Export.HTML::print;
            case "md", "markdown" -> Export.MARKDOWN::print;
            case "csv" -> Export.CSV::print;
            case "xml", "junit" -> Export.JUNIT::print;
            case "txt" -> (run, out) -> new TextReport(out).print(run);
            default ->
                throw LoadproofException.invalid("The name " + file
                        + " does not tell a format. End it in .json, .html, .md, .csv, .xml or .txt.");
        };
    }
}

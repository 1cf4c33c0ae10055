package dev.loadproof.cli;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that override what is detected in a file. They become the member csv of a request. */
final class CsvFlags {
    @Option(
            names = "--file-format",
            paramLabel = "FORMAT",
            description = "csv, json or parquet (default: by the file's name).")
    private @Nullable String format;

    @Option(
            names = {"--separator", "--delimiter"},
            paramLabel = "CHAR",
            description = "What parts the fields of a CSV file: a character, or tab.")
    private @Nullable String separator;

    @Option(
            names = "--encoding",
            paramLabel = "NAME",
            description = "The files' encoding, as in utf-8 or windows-1252.")
    private @Nullable String encoding;

    @Option(
            names = {"--skip-rows", "--skip-lines"},
            paramLabel = "N",
            description = "How many lines stand above the header.")
    private @Nullable String skipRows;

    @Option(
            names = "--date-order",
            paramLabel = "dmy|mdy",
            description = "Whether 03/04/2025 starts with its day or its month.")
    private @Nullable String dateOrder;

    @Option(
            names = {"--decimal-mark", "--decimal-separator"},
            paramLabel = "comma|point",
            description = "What stands before a number's fraction.")
    private @Nullable String decimalMark;

    @Option(
            names = "--keep-empty-rows",
            negatable = true,
            description = "Read a line of nothing but separators as a row of NULLs.")
    private @Nullable Boolean keepEmptyRows;

    @Option(
            names = {"--null-values", "--null"},
            split = ",",
            paramLabel = "TEXT",
            description = "Unquoted fields that mean NULL in any column.")
    private @Nullable List<String> nullValues;

    @Option(
            names = "--text-columns",
            split = ",",
            paramLabel = "COLUMN",
            description = "Read these columns as text, whatever they look like.")
    private @Nullable List<String> textColumns;

    /** Null when no flag was given. */
    @Nullable
    Map<String, Object> given() {
        Map<String, Object> members = new Request()
                .with("file-format", format)
                .with("separator", separator)
                .with("encoding", encoding)
                .with("skip-rows", skipRows)
                .with("date-order", dateOrder)
                .with("decimal-mark", decimalMark)
                .with("keep-empty-rows", keepEmptyRows)
                .with("null-values", nullValues)
                .with("text-columns", textColumns)
                .members();
        return members.isEmpty() ? null : members;
    }
}

package dev.loadproof.cli;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The flags that override what is detected in a file. They become the member csv of a request. */
final class CsvFlags extends RequestFlags {
    CsvFlags() {
        value("file-format", "FORMAT", "csv, json or parquet (default: by the file's name).");
        value("separator|delimiter", "CHAR", "What parts the fields of a CSV file: a character, or tab.");
        value("encoding", "NAME", "The files' encoding, as in utf-8 or windows-1252.");
        value("skip-rows|skip-lines", "N", "How many lines stand above the header.");
        value("date-order", "dmy|mdy", "Whether 03/04/2025 starts with its day or its month.");
        value("decimal-mark|decimal-separator", "comma|point", "What stands before a number's fraction.");
        toggle("keep-empty-rows", "Read a line of nothing but separators as a row of NULLs.")
                .negatable(true);
        toggle("header", "Whether the first line names the columns. Without one they go by position.")
                .negatable(true);
        value(
                "escape",
                "backslash|spark",
                "Read backslash escapes, as MySQL's and PostgreSQL's text or Spark's CSV have them.");
        list("null-values|null", "TEXT", "Unquoted fields that mean NULL in any column.");
        list("text-columns", "COLUMN", "Read these columns as text, whatever they look like.");
    }

    /** Null when no flag was given. */
    @Nullable
    Map<String, Object> given() {
        Map<String, Object> members = request().members();
        return members.isEmpty() ? null : members;
    }
}

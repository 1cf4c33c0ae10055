package dev.loadproof.files;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.option.CsvOptions;
import dev.loadproof.model.option.CsvOptions.Format;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Tells a file's format by its name, or else by how it starts. */
final class FileFormat {
    private static final Pattern CSV = Pattern.compile("(?is).*\\.(csv|tsv)(\\.gz)?");
    private static final Pattern JSON = Pattern.compile("(?is).*\\.(json|jsonl|ndjson)(\\.gz)?");
    private static final Pattern PARQUET = Pattern.compile("(?is).*\\.parquet");
    private static final Pattern OTHER =
            Pattern.compile("(?is).*\\.(xlsx?|ods|avro|orc|zip|zst|bz2|xz|tar|tar\\.gz|tgz|duckdb|db)");

    private FileFormat() {}

    static boolean isKnownByName(Path file) {
        return byName(file.toString()).isPresent();
    }

    static Format of(Path file, CsvOptions options) {
        String name = FoundPath.nameOf(file);
        return Optional.ofNullable(options.format()).or(() -> byName(name)).orElseGet(() -> {
            if (OTHER.matcher(name).matches()) {
                throw LoadproofException.invalid(name + " is not CSV, JSON or Parquet. Convert it to one of them.");
            }
            Format format = byStart(FileText.of(file, options.encoding()).start(256));
            // Any text could pass for CSV, so that takes a user who chose the file.
            if (format == Format.CSV && FoundPath.isMarked(file)) {
                throw LoadproofException.invalid(
                        name
                                + " is in the folder, and its format is not known. Pass --file-format if it holds rows; else move it, or choose the files with a glob.");
            }
            return format;
        });
    }

    private static Optional<Format> byName(String name) {
        return Map.of(CSV, Format.CSV, JSON, Format.JSON, PARQUET, Format.PARQUET).entrySet().stream()
                .filter(format -> format.getKey().matcher(name).matches())
                .map(Map.Entry::getValue)
                .findFirst();
    }

    private static Format byStart(String start) {
        if (start.matches("(?s)PAR1[^\\p{Print}].*")) {
            return Format.PARQUET;
        }
        return start.matches("(?s)\\s*(\\[\\s*)?\\{\\s*\".*") ? Format.JSON : Format.CSV;
    }
}

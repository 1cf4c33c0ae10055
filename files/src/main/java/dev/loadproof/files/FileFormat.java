package dev.loadproof.files;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.option.CsvOptions;
import dev.loadproof.model.option.CsvOptions.Format;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.StreamSupport;

/** Tells a file's format by its name, or else by how it starts. */
final class FileFormat {
    private static final Pattern CSV = Pattern.compile("(?is).*\\.(csv|tsv)(\\.gz)?");
    private static final Pattern JSON = Pattern.compile("(?is).*\\.(json|jsonl|ndjson)(\\.gz)?");
    private static final Pattern PARQUET = Pattern.compile("(?is).*\\.parquet");
    private static final Pattern OTHER =
            Pattern.compile("(?is).*\\.(xlsx?|ods|avro|orc|zip|zst|bz2|xz|tar|tar\\.gz|tgz|duckdb|db)");

    private FileFormat() {}

    /** Whether a file found in a folder holds data. Spark and others hide their bookkeeping behind a dot or an underscore. */
    static boolean isDataFile(Path inFolder) {
        return byName(inFolder.toString()).isPresent()
                && StreamSupport.stream(inFolder.spliterator(), false)
                        .noneMatch(part -> part.toString().matches("(?s)[._].*"));
    }

    static Format of(Path file, CsvOptions options) {
        String name = String.valueOf(file.getFileName());
        return Optional.ofNullable(options.format()).or(() -> byName(name)).orElseGet(() -> {
            if (OTHER.matcher(name).matches()) {
                throw LoadproofException.invalid(name + " is not CSV, JSON or Parquet. Convert it to one of them.");
            }
            return byStart(FileText.of(file, options.encoding()).start(256));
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

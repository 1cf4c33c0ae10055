package dev.loadproof.warehouse.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.regex.Pattern;
import java.util.stream.StreamSupport;

enum FileFormat {
    CSV,
    PARQUET;

    private static final Pattern DATA_FILE = Pattern.compile("(?is).*\\.(csv|tsv|parquet)");
    private static final Pattern OTHER_FORMAT =
            Pattern.compile("(?is).*\\.(json|jsonl|ndjson|xlsx?|avro|orc|zip|gz|zst|duckdb|db)");

    /** Whether a file found in a folder holds data. Spark and others hide their bookkeeping behind a dot or an underscore. */
    static boolean isDataFile(Path inFolder) {
        return DATA_FILE.matcher(inFolder.toString()).matches()
                && StreamSupport.stream(inFolder.spliterator(), false)
                        .noneMatch(part -> part.toString().matches("(?s)[._].*"));
    }

    static FileFormat of(Path file) {
        String name = file.getFileName().toString();
        try (InputStream bytes = Files.newInputStream(file)) {
            if (Names.fold(name).endsWith(".parquet")
                    || (!DATA_FILE.matcher(name).matches()
                            && Arrays.equals(bytes.readNBytes(4), "PAR1".getBytes(UTF_8)))) {
                return PARQUET;
            }
        } catch (IOException e) {
            throw FileSet.unreadable(file, e);
        }
        if (OTHER_FORMAT.matcher(name).matches()) {
            throw LoadproofException.invalid(name + " is neither CSV nor Parquet. Convert it to one of them.");
        }
        return CSV;
    }
}

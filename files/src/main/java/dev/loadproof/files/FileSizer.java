package dev.loadproof.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.Size;
import dev.loadproof.warehouse.Warehouse;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/** Sizes files without a query: Parquet by its footer, CSV by the length of its first lines. */
public final class FileSizer {
    private static final int SAMPLE_BYTES = 64 * 1024;

    private FileSizer() {}

    public static Size measure(List<Path> files, Warehouse duckDb) {
        long rows = 0;
        long bytes = 0;
        StringJoiner state = new StringJoiner(";");
        for (Path file : files) {
            try (InputStream content = Files.newInputStream(file)) {
                long size = Files.size(file);
                byte[] start = content.readNBytes(SAMPLE_BYTES);
                rows += new String(start, UTF_8).startsWith("PAR1") ? parquetRows(file, duckDb) : csvRows(start, size);
                bytes += size;
                state.add(file + ":" + size + ":" + Files.getLastModifiedTime(file));
            } catch (IOException e) {
                throw LoadproofException.invalid(
                        file + " cannot be read (" + e + "). Check the file and its permissions.", e);
            }
        }
        return new Size(rows, bytes, state.toString());
    }

    private static long parquetRows(Path file, Warehouse duckDb) {
        // DuckDB would take brackets and stars in a name for a glob.
        String name = file.toString().replaceAll("[*?\\[]", "[$0]");
        try (Session session = duckDb.read()) {
            return session.one("SELECT sum(num_rows) FROM parquet_file_metadata(?)", row -> row.getLong(1), name);
        }
    }

    private static long csvRows(byte[] start, long size) {
        long lines = IntStream.range(0, start.length)
                .filter(at -> start[at] == '\n' || at == size - 1)
                .count();
        return start.length == 0 ? 0 : Math.max(0, Math.round((double) lines * size / start.length) - 1);
    }
}

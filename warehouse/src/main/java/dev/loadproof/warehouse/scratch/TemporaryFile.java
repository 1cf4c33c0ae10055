package dev.loadproof.warehouse.scratch;

import dev.loadproof.config.LoadproofException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.io.FileUtils;

/** A path for a copy of users' data, in a folder that only this user can read. It goes with the process. */
public final class TemporaryFile implements AutoCloseable {
    /** Longer than any comparison, for files that nobody closed. */
    private static final Duration LIFETIME = Duration.ofHours(6);

    private static final Map<TemporaryFile, Instant> OPEN_SINCE = new ConcurrentHashMap<>();

    private final Path folder;
    private final String name;

    public TemporaryFile(String name) {
        OPEN_SINCE.forEach((file, since) -> {
            if (since.plus(LIFETIME).isBefore(Instant.now())) {
                file.close();
            }
        });
        this.name = name;
        try {
            folder = Files.createTempDirectory(TemporaryFolder.get(), "files-");
        } catch (IOException e) {
            throw failure(e);
        }
        OPEN_SINCE.put(this, Instant.now());
    }

    /** No outage, since each further try would fill the folder again. */
    public static LoadproofException failure(IOException cause) {
        return LoadproofException.invalid(
                "A temporary file cannot be written (" + cause.getMessage() + "). Make room in "
                        + System.getProperty("java.io.tmpdir") + ", or set java.io.tmpdir to another folder.",
                cause);
    }

    /** Nothing is there until the caller writes it. */
    public Path path() {
        return folder.resolve(name);
    }

    @Override
    public void close() {
        OPEN_SINCE.remove(this);
        FileUtils.deleteQuietly(folder.toFile());
    }
}

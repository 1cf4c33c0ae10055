package dev.loadproof.warehouse.scratch;

import dev.loadproof.config.LoadproofException;
import java.io.IOException;
import java.nio.file.Path;

/** A place for a copy of users' data, which only this user can read. */
public final class TemporaryFile implements AutoCloseable {
    private final Path path;

    public TemporaryFile(String name) {
        try {
            path = TemporaryFiles.reserve(name);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    public static LoadproofException failure(IOException cause) {
        return LoadproofException.unavailable(
                "A temporary file cannot be written (" + cause.getMessage() + "). Make room in "
                        + System.getProperty("java.io.tmpdir") + ", or set java.io.tmpdir to another folder.",
                cause);
    }

    public Path path() {
        return path;
    }

    @Override
    public void close() {
        TemporaryFiles.delete(path);
    }
}

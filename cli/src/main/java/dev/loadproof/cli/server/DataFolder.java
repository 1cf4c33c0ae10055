package dev.loadproof.cli.server;

import dev.loadproof.config.LoadproofException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** The folder of one server, locked so that no second one can start on it. */
final class DataFolder implements AutoCloseable {
    private final FileChannel lockFile;

    private DataFolder(FileChannel lockFile) {
        this.lockFile = lockFile;
    }

    static DataFolder lock(Path path) {
        try {
            FileChannel lockFile = FileChannel.open(
                    Files.createDirectories(path).resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (lockFile.tryLock() == null) {
                lockFile.close();
                throw LoadproofException.unavailable(
                        "Another Loadproof is running on the data folder " + path + ". Stop it, or pass --data-dir.",
                        null);
            }
            return new DataFolder(lockFile);
        } catch (IOException e) {
            throw LoadproofException.invalid(
                    "The data folder " + path + " cannot be used: " + e + ". Pass --data-dir.", e);
        }
    }

    @Override
    public void close() throws IOException {
        lockFile.close();
    }
}

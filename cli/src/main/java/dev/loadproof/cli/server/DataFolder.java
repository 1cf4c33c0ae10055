package dev.loadproof.cli.server;

import dev.loadproof.config.LoadproofException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** The folder of one server. */
final class DataFolder {
    private DataFolder() {}

    /** No second server can start on the folder until the lock is closed. */
    static AutoCloseable lock(Path path) {
        try {
            FileChannel lockFile = FileChannel.open(
                    Files.createDirectories(path).resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (lockFile.tryLock() == null) {
                lockFile.close();
                throw LoadproofException.unavailable(
                        "Another Loadproof is running on the data folder " + path + ". Stop it, or pass --data-dir.",
                        null);
            }
            return lockFile;
        } catch (IOException e) {
            throw LoadproofException.invalid(
                    "The data folder " + path + " cannot be used: " + e + ". Pass --data-dir.", e);
        }
    }
}

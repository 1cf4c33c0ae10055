package dev.loadproof.warehouse.scratch;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/**
 * This process's folder under java.io.tmpdir, which only its user can read. The process holds a lock in it, so that a later
 * one can tell the folder of a killed process from one that is in use, and clear it.
 */
public final class TemporaryFolder {
    private static final String PREFIX = "loadproof-process-";
    private static final String LOCK = "lock";

    private static @Nullable Path own;

    /** Kept, since the lock would go with it. */
    private static @Nullable FileChannel lock;

    private TemporaryFolder() {}

    public static synchronized Path get() throws IOException {
        if (own != null && Files.isDirectory(own)) {
            return own;
        }
        Path parent = Path.of(System.getProperty("java.io.tmpdir"));
        clearAbandonedIn(parent);
        Path folder = Files.createTempDirectory(parent, PREFIX);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> FileUtils.deleteQuietly(folder.toFile())));
        // It gets its name once it is locked, so that no other process finds it free.
        Path unnamed = Files.createFile(folder.resolve("new"));
        lock = FileChannel.open(unnamed, StandardOpenOption.WRITE);
        own = folder;
        if (lock.tryLock() != null) {
            Files.move(unnamed, folder.resolve(LOCK));
        }
        return folder;
    }

    static void clearAbandonedIn(Path parent) throws IOException {
        try (DirectoryStream<Path> folders = Files.newDirectoryStream(parent, PREFIX + "*")) {
            for (Path folder : folders) {
                if (Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS) && isAbandoned(folder)) {
                    FileUtils.deleteQuietly(folder.toFile());
                }
            }
        }
    }

    private static boolean isAbandoned(Path folder) {
        try (FileChannel channel =
                FileChannel.open(folder.resolve(LOCK), StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS)) {
            return channel.tryLock() != null;
        } catch (IOException | OverlappingFileLockException notOursToClear) {
            return false;
        }
    }
}

package dev.loadproof.warehouse.scratch;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A folder that only this user can read, for copies of users' data. It goes with the process. */
public final class TemporaryFiles {
    /** Longer than any comparison, for files that nobody deleted. */
    private static final Duration LIFETIME = Duration.ofHours(6);

    private static final Map<Path, Instant> CREATED = new ConcurrentHashMap<>();
    private static @Nullable Path folder;

    private TemporaryFiles() {}

    /** A path, in a folder of its own, at which nothing is yet. */
    public static synchronized Path reserve(String name) throws IOException {
        if (folder == null || !Files.isDirectory(folder)) {
            Path made = Files.createTempDirectory("loadproof-files-");
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                CREATED.keySet().forEach(TemporaryFiles::delete);
                made.toFile().delete();
            }));
            folder = made;
        }
        CREATED.forEach((file, since) -> {
            if (since.plus(LIFETIME).isBefore(Instant.now())) {
                delete(file);
            }
        });
        Path file = Files.createTempDirectory(folder, "").resolve(name);
        CREATED.put(file, Instant.now());
        return file;
    }

    public static void delete(Path file) {
        if (CREATED.remove(file) != null) {
            file.toFile().delete();
            requireNonNull(file.getParent()).toFile().delete();
        }
    }
}

package dev.loadproof.cli;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.testkit.Needs;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.springframework.util.FileSystemUtils;

/** The released versions, whose programs and stored data must keep working. Each is built from its commit, once. */
enum Release {
    V0_1_0("c88edcf13421cb98d89e12d432d77eb3ab5bd9a5");

    private final String commit;

    Release(String commit) {
        this.commit = commit;
    }

    Launched launch(Path folder, String... arguments) throws IOException, InterruptedException {
        String launcher = distribution().resolve("loadproof").toString();
        return new Launched(
                folder, Stream.concat(Stream.of(launcher), Stream.of(arguments)).toList());
    }

    /** Its manifest names all the other jars. */
    Path jar() throws IOException, InterruptedException {
        return distribution().resolve("lib/loadproof.jar");
    }

    static Path currentJar() {
        return Launched.LAUNCHER.resolveSibling("lib/loadproof.jar");
    }

    private synchronized Path distribution() throws IOException, InterruptedException {
        Path cache = Files.createDirectories(Path.of(
                System.getenv().getOrDefault("XDG_CACHE_HOME", System.getProperty("user.home") + "/.cache"),
                "loadproof-releases"));
        Path distribution = cache.resolve(commit);
        // Test processes run side by side, and only one of them should build.
        try (FileChannel lock = FileChannel.open(cache.resolve(commit + ".lock"), CREATE, WRITE)) {
            lock.lock();
            if (!Files.isDirectory(distribution)) {
                build(cache.resolve(commit + ".build"), distribution);
            }
        }
        return distribution;
    }

    private void build(Path sources, Path distribution) throws IOException, InterruptedException {
        FileSystemUtils.deleteRecursively(sources);
        Path log = Files.createDirectories(sources).resolve("build.log");
        if (!succeeds(Needs.ROOT, log, "git", "cat-file", "-e", commit)) {
            // Even in CI: nothing can be installed to make up for a source archive's missing history.
            String want = "Git and the commit " + commit + " (try git fetch --unshallow)";
            System.err.println("SKIPPED for want of " + want + ". " + Files.readString(log));
            Assumptions.abort("needs " + want);
        }
        boolean isBuilt = succeeds(Needs.ROOT, log, "git", "archive", "-o", sources + "/sources.tar", commit)
                && succeeds(sources, log, "tar", "xf", "sources.tar")
                && succeeds(sources, log, "mvn", "-q", "-B", "-Dquick", "-Dmaven.test.skip", "package");
        assertThat(isBuilt)
                .as("the build of %s: %s", this, Files.readString(log))
                .isTrue();
        Files.move(sources.resolve("cli/target/dist/loadproof"), distribution);
        FileSystemUtils.deleteRecursively(sources);
    }

    private static boolean succeeds(Path folder, Path log, String... command) throws IOException, InterruptedException {
        Process process;
        try {
            process = new ProcessBuilder(List.of(command))
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start();
        } catch (IOException notInstalled) {
            Files.writeString(log, notInstalled.toString());
            return false;
        }
        return process.waitFor() == 0;
    }
}

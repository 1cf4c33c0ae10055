package dev.loadproof.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.loadproof.report.result.Documents;
import dev.loadproof.testkit.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A loadproof process, started through the launcher of the built distribution. */
final class Launched implements AutoCloseable {
    static final Path LAUNCHER = Needs.ROOT.resolve("cli/target/dist/loadproof/loadproof");
    static final Duration PATIENCE = Duration.ofMinutes(Integer.getInteger("loadproof.patience.minutes", 3));

    private final Process process;
    private final Path out;
    private final Path err;

    Launched(Path folder, List<String> command) throws IOException {
        out = Files.createTempFile(folder, "out", ".log");
        err = Files.createTempFile(folder, "err", ".log");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        builder.environment()
                .put(
                        "LOADPROOF_JAVA_OPTS",
                        "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xms300m -XX:MetaspaceSize=256m -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote -Duser.timezone=America/St_Johns");
        process = builder.start();
    }

    static Launched loadproof(Path folder, String... arguments) throws IOException {
        return new Launched(
                folder,
                Stream.concat(Stream.of(LAUNCHER.toString()), Stream.of(arguments))
                        .toList());
    }

    /** Waits for the document that a server prints once it is ready. */
    JsonNode awaitReady() throws IOException {
        await().atMost(PATIENCE)
                .until(() -> !process.isAlive() || Files.readString(out).endsWith("}\n"));
        assertThat(process.isAlive()).as(Files.readString(err)).isTrue();
        return Documents.JSON.readTree(out);
    }

    CommandResult awaitExit() throws IOException, InterruptedException {
        try {
            assertThat(process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS))
                    .as(Files.readString(err))
                    .isTrue();
            return new CommandResult(process.exitValue(), Files.readString(out), Files.readString(err));
        } finally {
            close();
        }
    }

    String log() throws IOException {
        return Files.readString(err);
    }

    void limitFilesTo(String bytes) throws IOException, InterruptedException {
        assertThat(new ProcessBuilder("prlimit", "--pid", String.valueOf(process.pid()), "--fsize=" + bytes + ":")
                        .inheritIO()
                        .start()
                        .waitFor())
                .isZero();
    }

    /** As kill -9. */
    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}

package dev.loadproof.testkit;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** One server of MySQL's own for the test process, with settings that no answer may depend on. */
public final class TestMySql implements TestDatabase {
    private static final AtomicInteger DATABASES = new AtomicInteger();
    private static String server;

    @Override
    public String name() {
        return "mysql";
    }

    @Override
    public String newDatabase(Path folder) {
        String name = "test" + DATABASES.incrementAndGet();
        Databases.execute(url(""), "CREATE DATABASE " + name);
        return url(name);
    }

    private static synchronized String url(String database) {
        if (server == null) {
            try {
                server = start();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return server + database + "?user=root&sslMode=DISABLED";
    }

    private static String start() throws IOException {
        String binary = System.getenv("LOADPROOF_TEST_MYSQLD");
        Needs.require(binary != null, "MySQL's own server (LOADPROOF_TEST_MYSQLD)");
        Path folder = Files.createTempDirectory("loadproof-mysql");
        int port = Host.freePort();
        List<String> command = List.of(
                binary,
                "--no-defaults",
                "--datadir=" + folder.resolve("data"),
                "--user=" + System.getProperty("user.name"),
                "--skip-log-bin",
                "--skip-innodb-doublewrite",
                "--innodb-flush-method=nosync",
                "--innodb-redo-log-capacity=16M",
                "--skip-auto-generate-certs");
        Host.run(
                Stream.concat(command.stream(), Stream.of("--initialize-insecure"))
                        .toList(),
                folder);
        Process process = Host.start(
                Stream.concat(
                                command.stream(),
                                Stream.of(
                                        "--port=" + port,
                                        "--bind-address=127.0.0.1",
                                        "--socket=" + folder.resolve("socket"),
                                        "--skip-mysqlx",
                                        "--skip-performance-schema",
                                        "--default-time-zone=+05:45"))
                        .toList(),
                folder,
                folder.resolve("log"));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            process.destroyForcibly().onExit().join();
            Host.delete(folder);
        }));
        String url = "jdbc:mysql://127.0.0.1:" + port + "/";
        await().atMost(Host.PATIENCE)
                .ignoreExceptions()
                .untilAsserted(() -> Databases.execute(url + "?user=root&sslMode=DISABLED", "DO 1"));
        return url;
    }
}

package dev.loadproof.testkit;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A MariaDB server of our own, from the installed binaries, on a free loopback port and in an awkward time zone. */
public final class LocalMariaDb implements AutoCloseable {
    private final int port = Host.freePort();
    private final Process server;

    public LocalMariaDb(Path folder) throws IOException {
        Optional<Path> binary = Stream.of("/usr/sbin/mariadbd", "/usr/local/bin/mariadbd", "/opt/homebrew/bin/mariadbd")
                .map(Path::of)
                .filter(Files::isExecutable)
                .findFirst();
        Needs.require(binary.isPresent(), "MariaDB's server binaries");
        String data = "--datadir=" + folder.resolve("mariadb");
        String user = "--user=" + System.getProperty("user.name");
        Host.run(List.of("mariadb-install-db", "--no-defaults", data, user, "--skip-test-db"), folder);
        server = Host.start(
                List.of(
                        binary.orElseThrow().toString(),
                        "--no-defaults",
                        data,
                        user,
                        "--port=" + port,
                        "--bind-address=127.0.0.1",
                        "--socket=" + folder.resolve("socket"),
                        "--skip-grant-tables",
                        "--character-set-server=utf8mb4",
                        "--default-time-zone=+05:45"),
                folder,
                folder.resolve("mariadb.log"));
        await().atMost(Host.PATIENCE)
                .ignoreExceptions()
                .untilAsserted(() -> Databases.execute(url(""), "CREATE DATABASE shop"));
    }

    public String url(String database) {
        return "jdbc:mariadb://127.0.0.1:" + port + "/" + database + "?user=root";
    }

    @Override
    public void close() {
        server.destroyForcibly().onExit().join();
    }
}

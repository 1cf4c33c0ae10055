package dev.loadproof.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.loadproof.cli.server.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A MariaDB server of our own, from the installed binaries, on a free loopback port and in an awkward time zone. */
final class LocalMariaDb implements AutoCloseable {
    private final int port = Ports.require(0, "port");
    private final Launched server;

    LocalMariaDb(Path folder) throws IOException, InterruptedException {
        Optional<Path> binary = Stream.of("/usr/sbin/mariadbd", "/usr/local/bin/mariadbd", "/opt/homebrew/bin/mariadbd")
                .map(Path::of)
                .filter(Files::isExecutable)
                .findFirst();
        Needs.require(binary.isPresent(), "MariaDB's server binaries");
        String data = "--datadir=" + folder.resolve("mariadb");
        String user = "--user=" + System.getProperty("user.name");
        Outcome installed = new Launched(
                        folder, List.of("mariadb-install-db", "--no-defaults", data, user, "--skip-test-db"))
                .awaitExit();
        assertThat(installed.status()).as(installed.out() + installed.err()).isZero();
        server = new Launched(
                folder,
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
                        "--default-time-zone=+05:45"));
        await().atMost(Launched.PATIENCE)
                .ignoreExceptions()
                .untilAsserted(() -> Workspace.execute(url(""), "CREATE DATABASE shop"));
    }

    String url(String database) {
        return "jdbc:mariadb://127.0.0.1:" + port + "/" + database + "?user=root";
    }

    @Override
    public void close() {
        server.close();
    }
}

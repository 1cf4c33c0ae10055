package dev.loadproof.testkit;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** PgBouncer in transaction mode, which resets the server's session after every transaction, as if it were another. */
public final class LocalPgBouncer implements AutoCloseable {
    private final Process server;
    private final String url;

    public LocalPgBouncer(String postgresUrl, Path folder) throws IOException {
        Path binary = Path.of("/usr/sbin/pgbouncer");
        Needs.require(Files.isExecutable(binary), "PgBouncer");
        URI postgres = URI.create(postgresUrl.substring("jdbc:".length()));
        int port = Host.freePort();
        Path settings = Files.writeString(folder.resolve("pgbouncer.ini"), """
                [databases]
                * = host=%s port=%d %s
                [pgbouncer]
                listen_addr = 127.0.0.1
                listen_port = %d
                unix_socket_dir =
                auth_type = any
                pool_mode = transaction
                server_reset_query_always = 1
                """.formatted(
                postgres.getHost(), postgres.getPort(), postgres.getQuery().replace('&', ' '), port));
        server = Host.start(
                Host.isRoot()
                        ? List.of(binary.toString(), "--user=nobody", settings.toString())
                        : List.of(binary.toString(), settings.toString()),
                folder,
                folder.resolve("pgbouncer.log"));
        url = "jdbc:postgresql://127.0.0.1:" + port + postgres.getPath() + "?" + postgres.getQuery();
        await().atMost(Host.PATIENCE)
                .until(() -> !server.isAlive()
                        || Files.readString(folder.resolve("pgbouncer.log")).contains("process up"));
    }

    public String url() {
        return url;
    }

    @Override
    public void close() {
        server.destroyForcibly().onExit().join();
    }
}

package dev.loadproof.cli;

import java.util.concurrent.atomic.AtomicInteger;
import org.testcontainers.postgresql.PostgreSQLContainer;

/** One real PostgreSQL for the test process: Testcontainers' where there is Docker, else the installed server's binaries. */
final class TestPostgres {
    private static final AtomicInteger DATABASES = new AtomicInteger();
    private static String server;
    private static String credentials;

    private TestPostgres() {}

    /** The JDBC URL, credentials included, of a new and empty database. */
    static synchronized String newDatabase() {
        if (server == null) {
            start();
        }
        String name = "test" + DATABASES.incrementAndGet();
        Workspace.execute(server + "postgres" + credentials, "CREATE DATABASE " + name);
        return server + name + credentials;
    }

    private static void start() {
        if (TestBroker.hasDocker()) {
            PostgreSQLContainer container = new PostgreSQLContainer("postgres:17.5-bookworm");
            container.start();
            server = "jdbc:postgresql://" + container.getHost() + ":" + container.getFirstMappedPort() + "/";
            credentials = "?user=" + container.getUsername() + "&password=" + container.getPassword();
            return;
        }
        LocalPostgres local = new LocalPostgres();
        Runtime.getRuntime().addShutdownHook(new Thread(local::close));
        server = local.url();
        credentials = LocalPostgres.CREDENTIALS;
    }
}

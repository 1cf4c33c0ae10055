package dev.loadproof.testkit;

import java.util.concurrent.atomic.AtomicInteger;
import org.testcontainers.postgresql.PostgreSQLContainer;

/** One real PostgreSQL for the test process: Testcontainers' where there is Docker, else the installed server's binaries. */
public final class TestPostgres {
    private static final AtomicInteger DATABASES = new AtomicInteger();
    private static String server;
    private static String credentials;

    private TestPostgres() {}

    /** The JDBC URL, credentials included, of a new and empty database. */
    public static synchronized String newDatabase() {
        if (server == null) {
            start();
        }
        String name = "test" + DATABASES.incrementAndGet();
        Databases.execute(server + "postgres" + credentials, "CREATE DATABASE " + name);
        return server + name + credentials;
    }

    private static void start() {
        if (Host.hasDocker()) {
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

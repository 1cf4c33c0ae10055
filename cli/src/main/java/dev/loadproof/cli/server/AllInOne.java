package dev.loadproof.cli.server;

import dev.loadproof.configuration.Config;
import dev.loadproof.diff.DiffApplication;
import dev.loadproof.fingerprint.FingerprintApplication;
import dev.loadproof.load.LoadApplication;
import dev.loadproof.platform.Services;
import dev.loadproof.platform.http.AccessFilter;
import dev.loadproof.platform.kafka.Cluster;
import dev.loadproof.report.ReportApplication;
import dev.loadproof.report.store.Store;
import dev.loadproof.warehouse.Warehouses;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The four services on one port, beside whichever of broker, registry and store the configuration does not name. */
public final class AllInOne implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(AllInOne.class);
    private static final List<Class<?>> APPLICATIONS = List.of(
            LoadApplication.class,
            FingerprintApplication.class,
            DiffApplication.class,
            ReportApplication.class,
            UpController.class);

    private final Deque<AutoCloseable> parts;
    private final Services services;
    private final Cluster cluster;
    private final String url;

    private AllInOne(Deque<AutoCloseable> parts, Services services, Cluster cluster, String url) {
        this.parts = parts;
        this.services = services;
        this.cluster = cluster;
        this.url = url;
    }

    public static AllInOne start(Config config, Path dataFolder, int requestedPort, int kafkaPort) {
        AccessFilter.requireSafe(config.http());
        Deque<AutoCloseable> parts = new ArrayDeque<>();
        try {
            parts.push(DataFolder.lock(dataFolder));
            int port = Ports.require(requestedPort, "--port");
            String url = config.http().localUrl(port);
            Warehouses warehouses = Warehouses.forLoading(config.connections());
            parts.push(warehouses);
            warehouses.holdFiles();
            Store store = Store.open(config, dataFolder);
            parts.push(store);
            List<Object> beans = new ArrayList<>(List.of(warehouses, store));

            String servers = config.kafka().bootstrapServers();
            if (servers == null) {
                EmbeddedBroker broker = EmbeddedBroker.start(dataFolder.resolve("kafka"), kafkaPort);
                parts.push(broker);
                servers = broker.address();
            }
            String registry = config.registry().url();
            if (registry == null) {
                beans.add(new EmbeddedRegistry(dataFolder.resolve("schemas.json")));
                registry = url + "/registry";
            }
            Cluster cluster = new Cluster(
                    servers,
                    registry,
                    config.kafka(),
                    config.registry(),
                    config.kafka().bootstrapServers() == null);
            Services services = Services.start(APPLICATIONS, config, cluster, port, beans);
            parts.push(services);
            return new AllInOne(parts, services, cluster, url);
        } catch (RuntimeException e) {
            closeAll(parts);
            throw e;
        }
    }

    public void awaitReady() throws InterruptedException {
        services.awaitReady();
    }

    public String url() {
        return url;
    }

    public Cluster cluster() {
        return cluster;
    }

    /** In the reverse order of their start: the services need the broker to commit their offsets. */
    @Override
    public void close() {
        closeAll(parts);
    }

    private static void closeAll(Deque<AutoCloseable> parts) {
        while (!parts.isEmpty()) {
            try {
                parts.pop().close();
            } catch (Exception e) {
                LOG.warn("A part did not stop cleanly: {}", e.toString());
            }
        }
    }
}

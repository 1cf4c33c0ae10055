package dev.loadproof.cli.server;

import dev.loadproof.config.LoadproofException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.MetadataVersion;

/** A real, single-node Kafka broker in this process, on loopback, which keeps its log in a folder. */
public final class EmbeddedBroker implements AutoCloseable {
    private static final int NODE = 1;

    private final KafkaRaftServer server;
    private final String address;

    private EmbeddedBroker(KafkaRaftServer server, String address) {
        this.server = server;
        this.address = address;
    }

    public static EmbeddedBroker start(Path folder, int port) {
        String address = "127.0.0.1:" + Ports.require(port, "--kafka-port");
        String controller = "127.0.0.1:" + Ports.require(0, "--kafka-port");
        String logs = folder.toAbsolutePath().toString();
        if (logs.contains(",")) {
            throw LoadproofException.invalid(
                    "Kafka cannot keep its log in " + logs + ", since the path has a comma. Pass another --data-dir.");
        }
        if (!Files.exists(folder.resolve("meta.properties"))) {
            format(logs);
        }
        KafkaRaftServer server =
                new KafkaRaftServer(KafkaConfig.fromProps(settings(logs, address, controller), false), Time.SYSTEM);
        server.startup();
        return new EmbeddedBroker(server, address);
    }

    private static void format(String logs) {
        try {
            new Formatter()
                    .setPrintStream(new PrintStream(OutputStream.nullOutputStream()))
                    .setNodeId(NODE)
                    .setClusterId(Uuid.randomUuid().toString())
                    .addDirectory(logs)
                    .setMetadataLogDirectory(logs)
                    .setControllerListenerName("CONTROLLER")
                    .setReleaseVersion(MetadataVersion.LATEST_PRODUCTION)
                    .run();
        } catch (Exception e) {
            throw LoadproofException.invalid(
                    "Kafka's folder " + logs + " cannot be set up: " + e.getMessage() + ". Pass another --data-dir.",
                    e);
        }
    }

    private static Properties settings(String logs, String address, String controller) {
        Properties settings = new Properties();
        settings.put("process.roles", "broker,controller");
        settings.put("node.id", String.valueOf(NODE));
        settings.put("log.dirs", logs);
        settings.put("listeners", "PLAINTEXT://" + address + ",CONTROLLER://" + controller);
        settings.put("advertised.listeners", "PLAINTEXT://" + address);
        settings.put("controller.listener.names", "CONTROLLER");
        settings.put("controller.quorum.voters", NODE + "@" + controller);
        // One node, and little memory.
        settings.putAll(Map.of(
                "offsets.topic.replication.factor", "1",
                "offsets.topic.num.partitions", "1",
                "transaction.state.log.replication.factor", "1",
                "transaction.state.log.min.isr", "1",
                "transaction.state.log.num.partitions", "1",
                "log.cleaner.dedupe.buffer.size", "4194304",
                "log.index.size.max.bytes", "1048576"));
        // A quick start, also after a crash.
        settings.putAll(Map.of(
                "group.initial.rebalance.delay.ms", "0",
                "broker.session.timeout.ms", "3000",
                "broker.heartbeat.interval.ms", "1000"));
        // Little work while idle: each of these threads wakes several times a second.
        settings.putAll(Map.of(
                "num.io.threads",
                "2",
                "num.network.threads",
                "1",
                "group.coordinator.threads",
                "1",
                "metadata.max.idle.interval.ms",
                "0"));
        // Offsets outlive events, so that a long pause replays nothing.
        settings.put(
                "offsets.retention.minutes", String.valueOf(Duration.ofDays(365).toMinutes()));
        return settings;
    }

    public String address() {
        return address;
    }

    @Override
    public void close() {
        server.shutdown();
        server.awaitShutdown();
    }
}

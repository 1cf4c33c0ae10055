package dev.loadproof.testkit;

import java.io.OutputStream;
import java.io.PrintStream;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.MetadataVersion;

/** Kafka's own server in this process: one node, on free loopback ports. */
final class LocalKafka implements AutoCloseable {
    private static final String SETTINGS = """
            process.roles=broker,controller
            node.id=1
            listeners=PLAINTEXT://%1$s,CONTROLLER://%2$s
            advertised.listeners=PLAINTEXT://%1$s
            controller.listener.names=CONTROLLER
            controller.quorum.voters=1@%2$s
            offsets.topic.replication.factor=1
            offsets.topic.num.partitions=1
            transaction.state.log.replication.factor=1
            transaction.state.log.min.isr=1
            transaction.state.log.num.partitions=1
            log.cleaner.dedupe.buffer.size=4194304
            log.index.size.max.bytes=1048576
            group.initial.rebalance.delay.ms=0
            """;

    final String address = "127.0.0.1:" + Host.freePort();
    private final KafkaRaftServer server;

    LocalKafka(Path folder, Map<String, String> overrides) {
        Properties settings = new Properties();
        settings.put("log.dirs", folder.toString());
        Formatter storage = new Formatter()
                .setNodeId(1)
                .setClusterId(Uuid.randomUuid().toString())
                .setControllerListenerName("CONTROLLER")
                .setReleaseVersion(MetadataVersion.LATEST_PRODUCTION)
                .setMetadataLogDirectory(folder.toString())
                .addDirectory(folder.toString())
                .setPrintStream(new PrintStream(OutputStream.nullOutputStream()));
        try {
            settings.load(new StringReader(SETTINGS.formatted(address, "127.0.0.1:" + Host.freePort())));
            settings.putAll(overrides);

            storage.run();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
        // The server misreads its own defaults in the Turkish locale, in which the tests run.
        Locale locale = Locale.getDefault();
        Locale.setDefault(Locale.ROOT);
        try {
            server = new KafkaRaftServer(KafkaConfig.fromProps(settings, false), Time.SYSTEM);
            server.startup();
        } finally {
            Locale.setDefault(locale);
        }
    }

    @Override
    public void close() {
        server.shutdown();
        server.awaitShutdown();
    }
}

package dev.loadproof.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.testcontainers.kafka.KafkaContainer;

/** A real broker: Testcontainers' where there is Docker, else one in this process. */
public record TestBroker(String address, Runnable stop) implements AutoCloseable {

    public static TestBroker start(Path folder) {
        if (Host.hasDocker()) {
            KafkaContainer container = new KafkaContainer("apache/kafka:4.1.0");
            container.start();
            return new TestBroker(container.getBootstrapServers(), container::stop);
        }
        System.err.println("No Docker: using a broker in this process instead of Testcontainers Kafka.");
        LocalKafka broker = new LocalKafka(folder.resolve("broker"), Map.of());
        return new TestBroker(broker.address, broker::close);
    }

    /** One that wants a SASL login, and allows only admin what no ACL does. The users' passwords are their names. */
    public static TestBroker startSecured(Path folder) {
        LocalKafka broker = new LocalKafka(
                folder.resolve("broker"),
                Map.of(
                        // The listener keeps its name, and gains the protocol.
                        "listener.security.protocol.map",
                        "PLAINTEXT:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT",
                        "inter.broker.listener.name",
                        "PLAINTEXT",
                        "sasl.enabled.mechanisms",
                        "PLAIN",
                        "sasl.mechanism.inter.broker.protocol",
                        "PLAIN",
                        "listener.name.plaintext.plain.sasl.jaas.config",
                        loginOf("admin")
                                .get("sasl.jaas.config")
                                .replace(";", " user_admin=admin user_service=service;"),
                        "authorizer.class.name",
                        "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
                        "super.users",
                        "User:admin;User:ANONYMOUS",
                        "auto.create.topics.enable",
                        "false"));
        return new TestBroker(broker.address, broker::close);
    }

    /** A client's settings for the secured broker. */
    public static Map<String, String> loginOf(String user) {
        return Map.of(
                "security.protocol",
                "SASL_PLAINTEXT",
                "sasl.mechanism",
                "PLAIN",
                "sasl.jaas.config",
                "org.apache.kafka.common.security.plain.PlainLoginModule required username=%1$s password=%1$s;"
                        .formatted(user));
    }

    /** Always in this process. It listens on one port, and tells its clients the other. */
    public static TestBroker behindProxy(Path folder, int port, int proxyPort) {
        String controller = "127.0.0.1:" + Host.freePort();
        LocalKafka broker = new LocalKafka(
                folder.resolve("broker"),
                Map.of(
                        "listeners", "PLAINTEXT://127.0.0.1:" + port + ",CONTROLLER://" + controller,
                        "controller.quorum.voters", "1@" + controller,
                        "advertised.listeners", "PLAINTEXT://127.0.0.1:" + proxyPort));
        return new TestBroker("127.0.0.1:" + proxyPort, broker::close);
    }

    /** All to one partition, so that they are consumed in this order. */
    public void publish(String topic, List<byte[]> values) throws ExecutionException, InterruptedException {
        try (var producer = new KafkaProducer<>(
                Map.<String, Object>of("bootstrap.servers", address),
                new ByteArraySerializer(),
                new ByteArraySerializer())) {
            for (byte[] value : values) {
                producer.send(new ProducerRecord<>(topic, 0, null, value)).get();
            }
        }
    }

    /** Delivers every record of the topics a second time. */
    public void repeat(List<String> topics) {
        List<ConsumerRecord<byte[], byte[]>> records =
                topics.stream().flatMap(topic -> read(topic).stream()).toList();
        try (var producer = new KafkaProducer<>(
                Map.<String, Object>of("bootstrap.servers", address),
                new ByteArraySerializer(),
                new ByteArraySerializer())) {
            assertThat(records.stream()
                            .map(record -> producer.send(new ProducerRecord<>(
                                    record.topic(), record.partition(), record.key(), record.value())))
                            .toList())
                    .allSatisfy(sent -> assertThat(sent.get().hasOffset()).isTrue());
        }
    }
    /** Everything that the topic holds now. */
    public List<ConsumerRecord<byte[], byte[]>> read(String topic) {
        try (var consumer = new KafkaConsumer<>(
                Map.<String, Object>of("bootstrap.servers", address),
                new ByteArrayDeserializer(),
                new ByteArrayDeserializer())) {
            List<TopicPartition> partitions = consumer.partitionsFor(topic).stream()
                    .map(partition -> new TopicPartition(topic, partition.partition()))
                    .toList();
            consumer.assign(partitions);
            consumer.seekToBeginning(partitions);
            Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
            List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
            while (partitions.stream().anyMatch(partition -> consumer.position(partition) < ends.get(partition))) {
                consumer.poll(Duration.ofMillis(100)).forEach(records::add);
            }
            return records;
        }
    }

    @Override
    public void close() {
        stop.run();
    }
}

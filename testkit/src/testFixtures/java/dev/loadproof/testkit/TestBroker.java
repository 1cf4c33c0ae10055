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
        LocalKafka broker = new LocalKafka(folder.resolve("broker"));
        return new TestBroker(broker.address, broker::close);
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

package dev.loadproof.platform.kafka;

import static java.util.Objects.requireNonNullElse;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.platform.work.FailurePolicy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.SmartLifecycle;

/**
 * Translates the records of topics that belong to another tool into events of ours. These have no binding, since the
 * service must start before that tool has made its topic.
 */
public final class ForeignTopics implements SmartLifecycle, HealthIndicator {
    private static final Logger LOG = LoggerFactory.getLogger(ForeignTopics.class);

    private final String name;
    private final List<String> topics;
    private final Function<byte[], List<? extends SpecificRecord>> translator;
    private final Cluster cluster;
    private final KafkaSink sink;
    private final Pipeline pipeline;
    private final Loop loop;

    /** Polled and not yet sent on, so that an outage loses none. */
    private final List<Delivery> inHand = new ArrayList<>();

    private @Nullable KafkaConsumer<byte[], byte[]> consumer;
    private volatile boolean running;

    /** The name is that of the consumer group. A record that the translator refuses becomes a dead letter. */
    public ForeignTopics(
            String name,
            List<String> topics,
            Function<byte[], List<? extends SpecificRecord>> translator,
            Cluster cluster,
            KafkaSink sink,
            Pipeline pipeline) {
        this.name = name;
        this.topics = topics;
        this.translator = translator;
        this.cluster = cluster;
        this.sink = sink;
        this.pipeline = pipeline;
        this.loop =
                new Loop(name, this::step, () -> Optional.ofNullable(consumer).ifPresent(KafkaConsumer::close));
    }

    private void step() {
        if (consumer == null) {
            if (pipeline.trouble().isPresent()) {
                LockSupport.parkNanos(Consumers.POLL.toNanos());
                return;
            }
            consumer = subscribe();
        }
        if (inHand.isEmpty()) {
            inHand.addAll(Consumers.poll(consumer, Consumers.MEMBERS_POLL));
        }
        if (!inHand.isEmpty()) {
            inHand.forEach(this::forward);
            inHand.clear();
            consumer.commitSync(Consumers.PATIENCE);
        }
    }

    private KafkaConsumer<byte[], byte[]> subscribe() {
        Map<String, Object> defaults = new HashMap<>(Consumers.memberDefaults(cluster, name));
        defaults.putAll(
                Map.of("auto.offset.reset", "earliest", "metadata.max.age.ms", "5000", "max.poll.records", "500"));
        Map<String, Object> settings = cluster.clientSettings(defaults);
        settings.putAll(Map.of("group.id", Consumers.groupOf(cluster, name), "enable.auto.commit", "false"));
        KafkaConsumer<byte[], byte[]> opened =
                new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
        opened.subscribe(topics);
        return opened;
    }

    private void forward(Delivery record) {
        try {
            sink.send(translator.apply(requireNonNullElse(record.value(), new byte[0])));
        } catch (RuntimeException e) {
            LoadproofException failure = FailurePolicy.classify(e);
            if (failure.isOutage()) {
                throw failure;
            }
            sink.deadLetter(record, failure.message());
            LOG.warn("The record {} went to the dead-letter topic: {}", record.origin(), failure.message());
        }
    }

    @Override
    public Health health() {
        return loop.obstacle()
                .map(reason -> Health.down().withDetail("reason", reason))
                .orElseGet(Health::up)
                .build();
    }

    @Override
    public void start() {
        running = true;
        if (!topics.isEmpty()) {
            loop.start();
        }
    }

    @Override
    public void stop() {
        loop.close(() -> {});
        running = false;
    }

    @Override
    public boolean isRunning() {
        return running;
    }
}

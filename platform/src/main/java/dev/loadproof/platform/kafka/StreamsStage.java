package dev.loadproof.platform.kafka;

import static java.util.Objects.requireNonNull;

import dev.loadproof.platform.work.FailurePolicy;
import dev.loadproof.schemas.Topic;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.errors.StreamsException;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.jspecify.annotations.Nullable;
import org.springframework.kafka.config.StreamsBuilderFactoryBean;
import org.springframework.kafka.config.StreamsBuilderFactoryBeanConfigurer;

/**
 * Runs the coordinator's topology, which the Kafka Streams binder builds. The binder would start it before its topics
 * exist, and leave it dead after an outage; here it starts afresh from what Kafka holds.
 */
public final class StreamsStage implements StreamsBuilderFactoryBeanConfigurer, AutoCloseable {
    public static final String NAME = "coordinate";
    public static final String STORE = "store";
    static final String PLANNING = "plan";
    private static final int CLOSE_SECONDS = 3;

    private final Loop loop = new Loop(NAME, this::supervise, this::stop);
    private final Semaphore news = new Semaphore(0);
    private final Cluster cluster;
    private final TopicAdmin admin;
    private final Watermark planning;
    private final CoordinatorIo io;
    private @Nullable StreamsBuilderFactoryBean streams;
    private volatile boolean hasRestored;
    private volatile boolean isClosing;
    private volatile @Nullable Throwable failure;

    StreamsStage(Cluster cluster, Codec codec, KafkaSink sink, TopicAdmin admin, MeterRegistry meters) {
        this.cluster = cluster;
        this.admin = admin;
        planning = new Watermark(cluster, PLANNING);
        Decoder decoder = new Decoder(NAME, codec, sink, meters, loop::obstacle);
        io = new CoordinatorIo(
                codec::encode,
                (topic, bytes) -> codec.decode(cluster.nameOf(topic), bytes),
                sink,
                (record, reason) -> decoder.setAside(Delivery.of(record), reason),
                step -> decoder.measure(1, step),
                partition -> ReleasedStates.of(partition, cluster, codec),
                planning::advance);
        Gauge.builder(
                        "loadproof.lag",
                        () -> admin.lagOf(Consumers.groupOf(cluster, NAME), List.of(cluster.nameOf(Topic.SIGNAL))))
                .tag("stage", NAME)
                .register(meters);
    }

    /** Kafka Streams fixes this name. The topic needs compaction, and as many partitions as the signals. */
    static String changelogIn(Cluster cluster) {
        return Consumers.groupOf(cluster, NAME) + "-" + STORE + "-changelog";
    }

    /** The application id is the stage's group, whose offsets thus carry over from version 0.1.0. */
    static Map<String, Object> binderProperties(Cluster cluster) {
        String binder = "spring.cloud.stream.kafka.streams.binder.";
        Map<String, Object> properties = new HashMap<>(Map.of(
                "spring.kafka.streams.auto-startup",
                "false",
                binder + "application-id",
                Consumers.groupOf(cluster, NAME),
                binder + "brokers",
                cluster.bootstrapServers(),
                binder + "auto-create-topics",
                "false"));
        Map<String, String> settings = Consumers.memberDefaults(cluster, NAME);
        settings.putAll(Map.of("statestore.cache.max.bytes", "0", "producer.linger.ms", "20", "poll.ms", "400"));
        // Streams resumes its partitions one by one, and each waits for the fetch that is out.
        settings.putAll(Map.of("fetch.max.wait.ms", "500", "restore.consumer.fetch.max.wait.ms", "50"));
        settings.putAll(cluster.kafka().properties());
        // Meant for the other stages: Streams refuses these, or sets its own. A short poll interval could end during a
        // send.
        settings.keySet()
                .removeAll(Set.of(
                        "enable.metrics.push",
                        "group.id",
                        "group.protocol",
                        "enable.auto.commit",
                        "max.poll.interval.ms"));
        settings.putAll(Map.of("acks", "all", "auto.offset.reset", "earliest"));
        settings.forEach((key, value) -> properties.put(binder + "configuration[" + key + "]", value));
        return properties;
    }

    public CoordinatorIo io() {
        return io;
    }

    @Override
    public void configure(StreamsBuilderFactoryBean factory) {
        streams = factory;
        factory.setCloseTimeout(CLOSE_SECONDS);
        // Otherwise the others get its partitions only once its session has timed out.
        factory.setLeaveGroupOnClose(true);
        factory.setStateListener((now, before) -> news.release());
        factory.setStreamsUncaughtExceptionHandler(cause -> {
            failure = cause;
            news.release();
            return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
        });
    }

    void start() {
        if (cluster.isOwn()) {
            // Version 0.1.0 has left this member behind, and a group cannot hold both kinds.
            admin.expel(Consumers.groupOf(cluster, NAME), NAME);
        }
        loop.start();
    }

    /** Does not return between a start and the end of restoring, so that a failure which keeps recurring is backed off from. */
    private void supervise() {
        StreamsBuilderFactoryBean factory = requireNonNull(streams, "The binder has not built the topology.");
        if (!factory.isRunning() && !isClosing) {
            failure = null;
            if (factory.getTopology() == null) {
                factory.afterSingletonsInstantiated();
            }
            factory.start();
        }
        do {
            news.acquireUninterruptibly();
            Throwable cause = failure;
            if (cause != null) {
                stop();
                while (cause instanceof StreamsException && cause.getCause() != null) {
                    cause = cause.getCause();
                }
                throw FailurePolicy.classify(cause);
            }
            hasRestored |= state() == KafkaStreams.State.RUNNING;
        } while (!hasRestored && !isClosing);
    }

    private KafkaStreams.State state() {
        return Optional.ofNullable(streams)
                .map(StreamsBuilderFactoryBean::getKafkaStreams)
                .map(KafkaStreams::state)
                .orElse(KafkaStreams.State.NOT_RUNNING);
    }

    private void stop() {
        hasRestored = false;
        Optional.ofNullable(streams).ifPresent(StreamsBuilderFactoryBean::stop);
    }

    Optional<String> trouble() {
        return loop.obstacle()
                .or(() -> hasRestored && state().isRunningOrRebalancing()
                        ? Optional.empty()
                        : Optional.of("Stage " + NAME + " has not read its state yet."));
    }

    @Override
    public void close() {
        isClosing = true;
        loop.close(news::release);
        planning.close();
    }
}

package dev.loadproof.platform.kafka;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.schemas.Topic;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.MemberToRemove;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RemoveMembersFromConsumerGroupOptions;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.TopicExistsException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sees to it that the topics exist, and tells whether the cluster answers. */
final class TopicAdmin implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(TopicAdmin.class);
    private static final int PROBE_MILLIS = 3000;
    private static final String CLEANUP = "cleanup.policy";

    /** For a topic that is read whole whenever a stage is given partitions. Only closed segments are compacted. */
    private static final Map<String, String> READ_WHOLE =
            Map.of(CLEANUP, "compact", "segment.bytes", "10485760", "delete.retention.ms", "3600000");

    private final Cluster cluster;
    private final Admin admin;
    private volatile Instant quietUntil = Instant.EPOCH;

    TopicAdmin(Cluster cluster) {
        this.cluster = cluster;
        this.admin = Admin.create(
                cluster.clientSettings(Map.of("request.timeout.ms", "10000", "default.api.timeout.ms", "10000")));
    }

    /** Asks only for those that are missing, since many clusters let a service create none. */
    void createMissingTopics() {
        Set<String> existing = answerOf(admin.listTopics().names());
        Map<String, Map<String, String>> missing = new TreeMap<>(Map.of(cluster.deadLetterTopic(), Map.of()));
        Arrays.stream(Topic.values()).forEach(topic -> missing.put(cluster.nameOf(topic), topic.configs()));
        missing.put(ParkedWork.topicIn(cluster), READ_WHOLE);
        missing.put(StreamsStage.changelogIn(cluster), READ_WHOLE);
        warnUnlessCompacted(existing.stream()
                .filter(name -> missing.getOrDefault(name, Map.of()).containsKey(CLEANUP))
                .toList());
        missing.keySet().removeAll(existing);
        Map<String, LoadproofException> refused = create(missing);
        missing.keySet().retainAll(refused.keySet());
        // Managed clusters may refuse any tuning, such as a segment's size.
        missing.replaceAll(
                (name, configs) -> configs.containsKey(CLEANUP) ? Map.of(CLEANUP, configs.get(CLEANUP)) : Map.of());
        create(missing).values().stream().findFirst().ifPresent(failure -> {
            throw failure.andThat("Create these topics, or let this client create them: "
                    + missing.entrySet().stream()
                            .map(topic -> topic.getKey() + (topic.getValue().isEmpty() ? "" : " (compacted)"))
                            .collect(joining(", "))
                    + (missing.containsKey(StreamsStage.changelogIn(cluster))
                            ? ". The changelog needs as many partitions as the topic of signals."
                            : "."));
        });
    }

    /** Returns why each of those that it could not create was refused. */
    private Map<String, LoadproofException> create(Map<String, Map<String, String>> topics) {
        Map<String, LoadproofException> refused = new HashMap<>();
        if (topics.isEmpty()) {
            return refused;
        }
        // A stock broker's own default is one copy, however many nodes there are.
        int copies = cluster.kafka().replicationFactor() > 0
                ? cluster.kafka().replicationFactor()
                : Math.min(3, answerOf(admin.describeCluster().nodes()).size());
        admin.createTopics(topics.entrySet().stream()
                        .map(topic -> new NewTopic(
                                        topic.getKey(), partitionsFor(topic.getKey(), topics.keySet()), (short) copies)
                                .configs(topic.getValue()))
                        .toList())
                .values()
                .forEach((name, created) -> {
                    try {
                        answerOf(created);
                    } catch (LoadproofException e) {
                        if (!(e.getCause() instanceof TopicExistsException)) {
                            refused.put(name, e);
                        }
                    }
                });
        return refused;
    }

    /** The coordinator's store is split as its signals are, whose topic may be older than the setting. */
    private int partitionsFor(String topic, Set<String> missing) {
        String signals = cluster.nameOf(Topic.SIGNAL);
        return topic.equals(StreamsStage.changelogIn(cluster)) && !missing.contains(signals)
                ? requireNonNull(answerOf(admin.describeTopics(List.of(signals)).allTopicNames())
                                .get(signals))
                        .partitions()
                        .size()
                : cluster.kafka().partitions();
    }

    /** Ends a static member's place in a group, if it has one. */
    void expel(String group, String member) {
        try {
            answerOf(admin.removeMembersFromConsumerGroup(
                            group, new RemoveMembersFromConsumerGroupOptions(List.of(new MemberToRemove(member))))
                    .all());
        } catch (LoadproofException e) {
            LOG.debug("{} was not removed from {}: {}", member, group, e.message());
        }
    }

    private void warnUnlessCompacted(List<String> topics) {
        admin.describeConfigs(topics.stream()
                        .map(name -> new ConfigResource(ConfigResource.Type.TOPIC, name))
                        .toList())
                .values()
                .forEach((topic, described) -> described.toCompletionStage().thenAccept(settings -> {
                    if (!"compact".equals(settings.get(CLEANUP).value())) {
                        LOG.warn(
                                "The topic {} holds state, which its retention will delete. Set its {} to compact.",
                                topic.name(),
                                CLEANUP);
                    }
                }));
    }

    Optional<String> trouble() {
        try {
            answerOf(admin.describeCluster(new DescribeClusterOptions().timeoutMs(PROBE_MILLIS))
                    .clusterId());
            return Optional.empty();
        } catch (LoadproofException e) {
            return Optional.of(e.message());
        }
    }

    /** How many events a stage has yet to finish; NaN if the cluster does not say in time. */
    double lagOf(String group, List<String> topics) {
        try {
            if (Instant.now().isBefore(quietUntil)) {
                return Double.NaN;
            }
            Map<TopicPartition, OffsetSpec> partitions = new HashMap<>();
            admin.describeTopics(topics)
                    .allTopicNames()
                    .get(PROBE_MILLIS, TimeUnit.MILLISECONDS)
                    .forEach((name, topic) -> topic.partitions()
                            .forEach(partition -> partitions.put(
                                    new TopicPartition(name, partition.partition()), OffsetSpec.latest())));
            Map<TopicPartition, OffsetAndMetadata> done = admin.listConsumerGroupOffsets(group)
                    .partitionsToOffsetAndMetadata()
                    .get(PROBE_MILLIS, TimeUnit.MILLISECONDS);
            return admin.listOffsets(partitions).all().get(PROBE_MILLIS, TimeUnit.MILLISECONDS).entrySet().stream()
                    .mapToDouble(end -> Math.max(
                            0,
                            end.getValue().offset()
                                    - Optional.ofNullable(done.get(end.getKey()))
                                            .map(OffsetAndMetadata::offset)
                                            .orElse(0L)))
                    .sum();
        } catch (ExecutionException | TimeoutException e) {
            // One scrape must not wait again for each stage.
            quietUntil = Instant.now().plusMillis(PROBE_MILLIS);
            return Double.NaN;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Double.NaN;
        }
    }

    private <T> T answerOf(Future<T> call) {
        try {
            return call.get();
        } catch (ExecutionException e) {
            throw LoadproofException.unavailable(
                    "Kafka at " + cluster.bootstrapServers() + " does not answer as needed: "
                            + requireNonNullElse(e.getCause(), e).getMessage(),
                    e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw LoadproofException.unavailable("Interrupted while waiting for Kafka.", e);
        }
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }
}

package dev.loadproof.platform.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.loadproof.configuration.KafkaSettings;
import dev.loadproof.configuration.RegistrySettings;
import dev.loadproof.schemas.Topic;
import dev.loadproof.testkit.TestBroker;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;

/** Announces loads on a real broker, and commits offsets as the planner would. */
class WatermarkTest {
    private static final Instant START = Instant.parse("2026-03-01T06:00:00Z");
    private static final String PLANNER = "plan";
    private static TestBroker broker;

    private Cluster cluster;
    private Watermark watermark;

    @BeforeAll
    static void startBroker(@TempDir Path folder) {
        broker = TestBroker.start(folder);
    }

    @AfterAll
    static void stopBroker() {
        broker.close();
    }

    @BeforeEach
    void createTopic(TestInfo test) throws Exception {
        String prefix = test.getTestMethod().orElseThrow().getName();
        cluster = new Cluster(
                broker.address(),
                "",
                new KafkaSettings(null, Map.of(), prefix, 2, 0, Map.of()),
                new RegistrySettings(null, Map.of(), null, null),
                false);
        try (Admin admin = Admin.create(cluster.clientSettings(Map.of()))) {
            admin.createTopics(List.of(new NewTopic(topic(), 2, (short) 1)))
                    .all()
                    .get();
            await().until(() -> admin.listTopics().names().get().contains(topic()));
        }
        watermark = new Watermark(cluster, PLANNER);
    }

    @AfterEach
    void closeWatermark() {
        watermark.close();
    }

    private String topic() {
        return cluster.nameOf(Topic.TABLE_LOADED);
    }

    private void announce(int loads) throws Exception {
        broker.publish(topic(), Collections.nCopies(loads, new byte[1]));
    }

    private void plannedUpTo(long offset) {
        try (var planner = Consumers.grouplessConsumer(cluster, PLANNER)) {
            planner.commitSync(Map.of(new TopicPartition(topic(), 0), new OffsetAndMetadata(offset)));
        }
    }

    private Instant advanceTo(int second) {
        return watermark.advance(START.plusSeconds(second));
    }

    @Test
    void followsTheClockWhileNothingWaits() {
        assertThat(advanceTo(0)).isEqualTo(START);
        assertThat(advanceTo(1)).isEqualTo(START.plusSeconds(1));
    }

    @Test
    void standsStillUntilTheBacklogIsPlanned() throws Exception {
        advanceTo(0);
        announce(5);
        assertThat(advanceTo(1)).isEqualTo(START);
        plannedUpTo(3);
        assertThat(advanceTo(60)).isEqualTo(START);
        plannedUpTo(5);
        assertThat(advanceTo(61)).isEqualTo(START.plusSeconds(1));
        assertThat(advanceTo(62)).isEqualTo(START.plusSeconds(62));
    }

    @Test
    void advancesThoughNewLoadsKeepArriving() throws Exception {
        announce(2);
        assertThat(advanceTo(0)).isEqualTo(Instant.EPOCH);
        announce(2);
        plannedUpTo(2);
        assertThat(advanceTo(1)).isEqualTo(START);
        assertThat(advanceTo(2)).isEqualTo(START);
    }

    @Test
    void waitsOnlyBrieflyForALastOffsetThatMayBeATransactionsMarker() throws Exception {
        announce(3);
        plannedUpTo(2);
        advanceTo(0);
        assertThat(advanceTo(10)).isEqualTo(Instant.EPOCH);
        assertThat(advanceTo(11)).isEqualTo(START);
    }

    @Test
    void givesUpOnAStuckPlannerAfterFiveMinutes() throws Exception {
        announce(2);
        advanceTo(0);
        assertThat(advanceTo(300)).isEqualTo(Instant.EPOCH);
        assertThat(advanceTo(301)).isEqualTo(START);
    }
}

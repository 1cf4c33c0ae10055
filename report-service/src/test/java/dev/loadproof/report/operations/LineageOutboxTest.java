package dev.loadproof.report.operations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.config.Setting;
import dev.loadproof.configuration.Config;
import dev.loadproof.configuration.ReceiverSettings;
import dev.loadproof.model.ComparisonRef;
import dev.loadproof.model.outcome.Outcome;
import dev.loadproof.model.reference.Database;
import dev.loadproof.platform.events.OutcomeWriter;
import dev.loadproof.report.alert.Alerter;
import dev.loadproof.report.alert.SetAside;
import dev.loadproof.report.alert.WebhookSender;
import dev.loadproof.report.store.Feed;
import dev.loadproof.report.store.Recorder;
import dev.loadproof.report.store.Store;
import dev.loadproof.testkit.Receiver;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LineageOutboxTest {
    private Receiver catalog;
    private Config config;
    private Store store;

    @BeforeEach
    void open(@TempDir Path folder) throws IOException {
        catalog = new Receiver();
        config = new Config(
                Setting.of(
                        "the test",
                        "the file",
                        Map.of(
                                "connections", Map.of("wh", Map.of("url", "jdbc:postgresql://db.invalid/shop")),
                                "lineage", Map.of("report-to", Map.of("url", catalog.url() + "/", "api-key", "key")))),
                List.of());
        store = Store.open(new Database("store", "jdbc:sqlite:" + folder.resolve("report.db"), null, null));
    }

    @AfterEach
    void close() {
        store.close();
        catalog.close();
    }

    private void record(String table, Outcome.Why why) {
        ComparisonRef ref = new ComparisonRef(table, "run", "twins", "wh:a." + table, "wh:b." + table, null, null, 1);
        new Recorder(store).record(OutcomeWriter.eventsOf(Outcome.noProof(ref, why, "It says canary.")));
        new Follower(new Feed(store), new Alerter(store, config, () -> "http://site"), new SimpleMeterRegistry())
                .catchUp();
    }

    /** The datasets that the catalog has taken so far. */
    private List<String> deliver() {
        new WebhookSender(store, config.receivers().get(0), () -> "http://site", new SimpleMeterRegistry())
                .deliver(Instant::now);
        return catalog.messages.stream()
                .map(event -> event.at("/inputs/0/name").asString())
                .toList();
    }

    @Test
    void sendsEachVerdictOnTheDataInOrderAndNoErrorText() {
        record("one", Outcome.Why.ERROR);
        record("overtaken", Outcome.Why.SUPERSEDED);
        record("two", Outcome.Why.UNPROVEN);

        assertThat(deliver()).containsExactly("shop.b.one", "shop.b.two");
        assertThat(catalog.messages.toString())
                .contains("postgres://db.invalid:5432")
                .doesNotContain("canary", "\"success\":true");
        assertThat(config.receivers().get(0))
                .extracting(receiver -> receiver.url().getPath(), ReceiverSettings::authorization)
                .containsExactly("/hook/api/v1/lineage", "Bearer key");
    }

    @Test
    void aRefusedEventIsSetAsideAndCanBeSentAgain() {
        record("one", Outcome.Why.ERROR);
        catalog.refuseWith(401, "", null);
        assertThat(deliver()).isEmpty();
        catalog.isDown = false;
        SetAside setAside = new SetAside(store, config);

        assertThat(setAside.list())
                .singleElement()
                .matches(entry ->
                        entry.receiver().contains("report-to") && entry.text().contains("shop.b.one"));
        assertThat(setAside.resend()).isEqualTo(1);
        assertThat(deliver()).containsExactly("shop.b.one");
    }

    @Test
    void anUnsentEventGoesWithItsResult() {
        record("old", Outcome.Why.ERROR);
        new Retention(store, config.retention()).sweep(Instant.now().plus(Duration.ofDays(91)));
        record("new", Outcome.Why.ERROR);

        assertThat(deliver()).containsExactly("shop.b.new");
    }
}

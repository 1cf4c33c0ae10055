package dev.loadproof.report.store;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.config.Setting;
import dev.loadproof.configuration.Config;
import dev.loadproof.model.ComparisonRef;
import dev.loadproof.model.Role;
import dev.loadproof.model.outcome.Verdicts;
import dev.loadproof.model.reference.Database;
import dev.loadproof.platform.events.OutcomeWriter;
import dev.loadproof.platform.events.Refs;
import dev.loadproof.report.alert.Alerter;
import dev.loadproof.report.alert.SetAside;
import dev.loadproof.report.alert.WebhookSender;
import dev.loadproof.report.result.Result;
import dev.loadproof.report.state.Status;
import dev.loadproof.report.state.TableState;
import dev.loadproof.schemas.events.internal.RunPlanned;
import dev.loadproof.testkit.Databases;
import dev.loadproof.testkit.Receiver;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.avro.specific.SpecificRecord;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** States, and the alerts that follow from them, on every database. */
abstract class StateContract extends StoreContract {
    private Store store;
    private States states;
    private Receiver receiver;
    private Config config;
    private Instant now = Story.START.plusSeconds(3600);

    private void open() throws Exception {
        store = Store.open(emptyDatabase());
        states = new States(store);
        receiver = new Receiver();
        configure(receiver);
    }

    @AfterEach
    void close() {
        Stream.ofNullable(store).forEach(Store::close);
        Stream.ofNullable(receiver).forEach(Receiver::close);
    }

    private void configure(Receiver... receivers) {
        config = new Config(
                Setting.of(
                        "The test",
                        "the file",
                        Map.of(
                                "alerts",
                                Stream.of(receivers)
                                        .map(one -> Map.of("type", "webhook", "url", one.url()))
                                        .toList())),
                List.of());
        alerter().beginWatching(now);
    }

    private Alerter alerter() {
        return new Alerter(store, config, () -> "http://site");
    }

    private void record(List<? extends SpecificRecord> events) {
        new Recorder(store).record(events);
        alerter().noticeChanges(() -> now);
    }

    private void deliverAfter(long seconds) {
        now = now.plusSeconds(seconds);
        alerter().noticeChanges(() -> now);
        config.alerts()
                .forEach(settings -> new WebhookSender(store, settings, () -> "http://site", new SimpleMeterRegistry())
                        .deliver(() -> now));
    }

    private List<String> alertsOf(Story story) {
        deliverAfter(0);
        deliverAfter(5);
        return receiver.about(story.target());
    }

    private List<String> column(String query, Object... parameters) {
        return store.read(sql -> sql.list(String.class, query, parameters));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void everyViewOfTheStateAgreesWithTheModel(boolean isShuffled) throws Exception {
        open();
        List<StateModel> models =
                LongStream.range(0, 45).mapToObj(StateModel::new).toList();
        List<SpecificRecord> events = new ArrayList<>(
                models.stream().flatMap(model -> model.events.stream()).toList());
        Random random = new Random(1);
        if (isShuffled) {
            events.addAll(
                    events.stream().filter(event -> random.nextInt(5) == 0).toList());
            Collections.shuffle(events, random);
        }
        for (int from = 0; from < events.size(); ) {
            int to = Math.min(events.size(), from + 1 + random.nextInt(40));
            record(events.subList(from, to));
            from = to;
        }
        deliverAfter(5);

        Map<String, TableState> entries = states.all(now).stream()
                .collect(Collectors.toMap(entry -> entry.result().target(), entry -> entry));
        Status status = Status.of(List.copyOf(entries.values()), Story.START);
        assertThat(models).allSatisfy(model -> {
            String target = model.story.target();
            TableState entry = entries.get(target);
            assertThat(entry.result().verdict()).as(target).isEqualTo(model.verdict);
            assertThat(column("SELECT verdict FROM loadproof_tables WHERE target = ?", target))
                    .containsExactly(model.verdict);
            assertThat(states.history(target, List.of(entry.result()), false)
                            .pairs()
                            .get(0)
                            .episodes())
                    .as(target)
                    .map(episode -> episode.began().readAt())
                    .containsExactlyInAnyOrderElementsOf(model.episodes);
            assertThat(column("SELECT target FROM loadproof_episodes WHERE target = ? AND ended_at IS NULL", target))
                    .hasSize(model.differs() ? 1 : 0);
            assertThat(status.fresh().contains(entry)).isEqualTo(!model.verdict.equals("MATCH"));
            assertThat(status.healed().contains(entry))
                    .isEqualTo(model.verdict.equals("MATCH") && !model.alerts.isEmpty());
            if (model.verdict.equals("MISMATCH")) {
                assertThat(entry.since()).isEqualTo(model.episodes.get(model.episodes.size() - 1));
            }
            List<String> alerts = receiver.about(target).stream()
                    .filter(type -> !type.equals("WORSENED"))
                    .toList();
            if (isShuffled) {
                BinaryOperator<String> last = (earlier, later) -> later;
                assertThat(alerts.stream().reduce("RECOVERED", last))
                        .as(target)
                        .isEqualTo(model.alerts.stream().reduce("RECOVERED", last));
            } else {
                assertThat(alerts).as(target).isEqualTo(model.alerts);
            }
        });
        assertThat(models).extracting(model -> model.verdict).contains("MATCH", "MISMATCH", "ERROR");
    }

    @Test
    void aTableWorsensByANewColumnOrTwiceTheRowsEvenUnderAMute() throws Exception {
        open();
        Story story = new Story("t");
        Stream.of(10, 19, 3).forEach(rows -> record(story.differs(rows, "v")));
        assertThat(alertsOf(story)).containsExactly("MISMATCH");

        record(story.differs(20, "v"));
        states.mute(List.of(story.target()), now.plusSeconds(100), "known");
        Stream.of("w", "v").forEach(column -> record(story.differs(39, column)));
        record(story.matches());
        assertThat(alertsOf(story)).containsExactly("MISMATCH", "WORSENED", "WORSENED");
        assertThat(receiver.messages.toString())
                .contains(
                        "20 differing rows, up from 10",
                        "New: column w",
                        "since load load 1",
                        "http://site/#/results/t-1");

        deliverAfter(100);
        assertThat(alertsOf(story)).endsWith("WORSENED", "RECOVERED");
    }

    @Test
    void whatBeganUnderAMuteAlertsWhenItEnds() throws Exception {
        open();
        Story story = new Story("t");
        states.mute(List.of("wh:a.t"), now.plusSeconds(100), "known");
        record(story.differs(1, "v"));
        assertThat(alertsOf(story)).isEmpty();
        assertThat(states.all(now).get(0).muteReason()).isEqualTo("known");

        deliverAfter(100);
        assertThat(alertsOf(story)).containsExactly("MISMATCH");
        assertThat(states.all(now).get(0).mutedUntil()).isNull();
    }

    @Test
    void statusTellsWhatIsNewFromWhatIsWorseOrTheSame() throws Exception {
        open();
        List<Story> stories = Stream.of("fresh", "worse", "same", "healed", "fine")
                .map(Story::new)
                .toList();
        List<List<Integer>> rows = List.of(List.of(0, 1), List.of(1, 900), List.of(5, 6), List.of(1, 0), List.of(0, 0));
        for (int i = 0; i < stories.size(); i++) {
            for (int differing : rows.get(i)) {
                record(
                        differing == 0
                                ? stories.get(i).matches()
                                : stories.get(i).differs(differing, "v"));
            }
        }
        Status status = Status.of(states.all(now), Story.START.plusSeconds(2));

        assertThat(Stream.of(status.fresh(), status.worse(), status.same(), status.healed())
                        .map(list -> list.stream()
                                .map(entry -> entry.result().target())
                                .collect(joining())))
                .containsExactly("wh:b.fresh", "wh:b.worse", "wh:b.same", "wh:b.healed");
    }

    @Test
    void anErrorWithNoPairEndsWithTheTablesNextCheckInEitherOrder() throws Exception {
        open();
        Story story = new Story("t");
        record(story.unplanned(Map.of()));
        record(story.matches());
        List<SpecificRecord> late = story.unplanned(Map.of());
        record(story.matches());
        record(late);
        record(new Story("typo").unplanned(Map.of(dev.loadproof.model.outcome.Scope.TABLE_NOT_FOUND, "true")));

        assertThat(column("SELECT verdict FROM loadproof_tables")).containsExactly("MATCH");
        assertThat(alertsOf(story)).containsExactly("CANNOT_BE_CHECKED", "RECOVERED", "CANNOT_BE_CHECKED", "RECOVERED");
    }

    @Test
    void everyAttemptIsKeptWhicheverArrivesFirst() throws Exception {
        open();
        for (boolean isReversed : List.of(false, true)) {
            Story story = new Story("t" + isReversed);
            List<SpecificRecord> events = new ArrayList<>(story.differs(1, "v"));
            ComparisonRef first = Refs.of(events.get(events.size() - 1));
            events.add(Refs.copy(
                    story.matches().get(0),
                    new ComparisonRef(
                            first.comparisonId(),
                            first.runId(),
                            first.pair(),
                            first.source(),
                            first.target(),
                            first.loadId(),
                            null,
                            3)));
            if (isReversed) {
                Collections.reverse(events);
            }
            events.forEach(event -> record(List.of(event, event)));

            Result latest = new Reports(store).result(first.comparisonId()).orElseThrow();
            assertThat(List.of(latest.verdict(), latest.attempt(), latest.earlierAttempts()))
                    .containsExactly("MATCH", 3, List.of(first.comparisonId() + "~1"));
            assertThat(new Reports(store)
                            .result(latest.earlierAttempts().get(0))
                            .orElseThrow()
                            .partitions())
                    .hasSize(1);
            assertThat(column(
                            "SELECT began_comparison_id FROM loadproof_episodes WHERE healed_comparison_id = ?",
                            first.comparisonId()))
                    .isEqualTo(latest.earlierAttempts());
        }
    }

    @Test
    void removingOldChecksChangesNoState() throws Exception {
        open();
        Story story = new Story("t");
        Stream.of(1, 0, 1, 1, 1).forEach(rows -> record(rows == 0 ? story.matches() : story.differs(rows, "v")));
        List<TableState> before = states.all(now);
        states.prune(now);
        record(Stream.of(new Story("t").outage())
                .flatMap(List::stream)
                .map(event ->
                        Refs.copy(event, new ComparisonRef("old", "old", "twins", "wh:a.t", "wh:b.t", null, null, 1)))
                .toList());

        assertThat(states.all(now)).isEqualTo(before);
        assertThat(column("SELECT began_load_id FROM loadproof_episodes")).containsExactly("load 3");
        assertThat(column("SELECT check_id FROM pair_check")).hasSize(2);
    }

    @Test
    void theQueuesOfTheFirstReleaseGoToTheirReceivers() throws Exception {
        Database database = emptyDatabase();
        Flyway.configure()
                .dataSource(database.url(), null, null)
                .locations(
                        "classpath:dev/loadproof/report/migrations",
                        "classpath:dev/loadproof/report/views/" + database.url().split(":", -1)[1])
                .table("loadproof_migrations")
                .target("4")
                .load()
                .migrate();
        String alert =
                "{\"type\": \"OVERDUE\", \"at\": \"2026-03-01T06:00:00Z\", \"target\": \"%s\", \"kinds\": [], \"columns\": [], \"link\": \"\"}";
        Databases.execute(
                database.url(),
                "INSERT INTO alert_message VALUES (2, 'on-its-way', 3, 0)",
                "INSERT INTO alert VALUES (2, 1, 0, NULL, '" + alert.formatted("one")
                        + "', 'on-its-way'), (2, 2, 0, NULL, '" + alert.formatted("two") + "', NULL)");
        store = Store.open(database);
        receiver = new Receiver();
        try (Receiver first = new Receiver()) {
            configure(first, receiver);
            IntStream.range(0, 3).forEach(round -> deliverAfter(5));

            assertThat(first.messages).isEmpty();
            assertThat(receiver.messages)
                    .flatMap(message -> message.findValuesAsString("target"))
                    .containsExactly("one", "two");
            assertThat(receiver.messages.get(0).path("id").asString()).isEqualTo("on-its-way");
        }
    }

    @Test
    void aRefusedMessageIsSetAsideAndRetryAfterIsHonoured() throws Exception {
        open();
        Story story = new Story("t");
        receiver.refuseWith(400, "invalid_payload", null);
        record(story.differs(1, "v"));
        deliverAfter(5);
        receiver.refuseWith(429, "", "120");
        record(story.matches());
        deliverAfter(5);
        receiver.isDown = false;

        deliverAfter(119);
        assertThat(receiver.messages).isEmpty();
        deliverAfter(1);
        assertThat(receiver.about(story.target())).containsExactly("RECOVERED");
        SetAside setAside = new SetAside(store, config);
        assertThat(setAside.list())
                .extracting(SetAside.Entry::reason)
                .containsExactly("The receiver answered with status 400 (invalid_payload).");
        assertThat(setAside.resend()).isOne();
        assertThat(alertsOf(story)).containsExactly("RECOVERED", "MISMATCH");
    }

    @Test
    void aReceiverKeepsItsQueueWhenAnotherIsRemoved() throws Exception {
        open();
        Story story = new Story("t");
        try (Receiver second = new Receiver();
                Receiver third = new Receiver()) {
            configure(receiver, second, third);
            Stream.of(receiver, third).forEach(down -> down.isDown = true);
            record(story.differs(1, "v"));
            deliverAfter(5);
            third.isDown = false;
            configure(second, third);
            deliverAfter(60);

            assertThat(List.of(second.about(story.target()), third.about(story.target())))
                    .containsOnly(List.of("MISMATCH"));
            assertThat(new SetAside(store, config).list())
                    .singleElement()
                    .satisfies(message -> assertThat(message.text()).contains("wh:b.t differs"));
        }
    }

    @Test
    void aSweepsAlertsWaitForItHoweverSlowlyItGoesAndHoldUpNoOthers() throws Exception {
        open();
        List<String> ids = List.of("s0", "s1", "s2", "s3", "s4");
        record(List.of(new RunPlanned("sweep", "plan", now, "twins", 0, 1, ids, Map.of(), 1, null, List.of(), null)));
        record(new Story("loaded").differs(1, "v"));
        for (String id : ids) {
            assertThat(receiver.about("wh:b.s0")).isEmpty();
            record(OutcomeWriter.eventsOf(Verdicts.absent(
                    new ComparisonRef(id, "sweep", "twins", "wh:a." + id, "wh:b." + id, null, null, 1),
                    now,
                    Role.TARGET)));
            deliverAfter(50);
        }

        assertThat(receiver.messages)
                .extracting(message -> message.path("alerts").size())
                .containsExactly(1, 5);
    }
}

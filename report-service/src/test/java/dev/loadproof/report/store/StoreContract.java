package dev.loadproof.report.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.loadproof.config.Setting;
import dev.loadproof.configuration.Config;
import dev.loadproof.model.ComparisonRef;
import dev.loadproof.model.Role;
import dev.loadproof.model.outcome.Details;
import dev.loadproof.model.outcome.Differences;
import dev.loadproof.model.outcome.Outcome;
import dev.loadproof.model.outcome.Reading;
import dev.loadproof.model.outcome.UsedKey;
import dev.loadproof.model.outcome.Verdicts;
import dev.loadproof.model.reference.Database;
import dev.loadproof.model.run.Origin;
import dev.loadproof.model.run.RunPlan;
import dev.loadproof.platform.events.OutcomeWriter;
import dev.loadproof.platform.events.PlanEvents;
import dev.loadproof.platform.events.Refs;
import dev.loadproof.report.result.Result;
import dev.loadproof.report.result.Run;
import dev.loadproof.report.state.TableState;
import dev.loadproof.schemas.events.MismatchExplained;
import dev.loadproof.schemas.events.Scope;
import dev.loadproof.schemas.events.TableMatched;
import dev.loadproof.schemas.events.ValidationFailed;
import dev.loadproof.schemas.events.internal.Cell;
import dev.loadproof.schemas.events.internal.ComparisonNoted;
import dev.loadproof.schemas.events.internal.DifferencesFound;
import dev.loadproof.schemas.events.internal.RowDifference;
import dev.loadproof.schemas.events.internal.RunPlanned;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.avro.specific.SpecificRecord;
import org.apache.avro.specific.SpecificRecordBase;
import org.junit.jupiter.api.Test;

/** What the store must do on every database. */
abstract class StoreContract {
    private static final Instant T0 = Instant.parse("2026-03-01T06:00:00Z");

    /** A database that no other test has used. */
    abstract Database emptyDatabase() throws Exception;

    private static ComparisonRef subject(String id, String run, String table) {
        return new ComparisonRef(id, run, "twins", "wh:a." + table, "wh:b." + table, "load-" + id, "7", 1);
    }

    private static TableMatched matched(ComparisonRef subject, int second) {
        return (TableMatched) OutcomeWriter.eventsOf(Verdicts.decide(
                        subject,
                        T0.plusSeconds(second),
                        new Reading(1, List.of()),
                        new Reading(1, List.of()),
                        Differences.none(List.of()),
                        UsedKey.NONE,
                        Details.NONE))
                .get(0);
    }

    private static List<SpecificRecord> mismatch(ComparisonRef subject, int second) {
        MismatchExplained explained = (MismatchExplained)
                OutcomeWriter.eventsOf(Verdicts.absent(subject, T0.plusSeconds(second), Role.SOURCE))
                        .get(0);
        explained.setKinds(List.of("EXTRA_ROWS"));
        explained.setDifferenceChunks(2);
        IntFunction<SpecificRecord> chunk = number -> new DifferencesFound(
                subject.comparisonId(),
                explained.getReadAt(),
                number,
                List.of(new RowDifference(
                        "ADDED",
                        null,
                        List.of(),
                        null,
                        List.of(new Cell("v", "nul\0 " + number), new Cell("w", null)))),
                "{}");
        return List.of(explained, chunk.apply(0), chunk.apply(1));
    }

    private static List<SpecificRecord> wholeRun(String run) {
        List<SpecificRecord> events = new ArrayList<>(mismatch(subject(run + "2", run, "two"), 2));
        events.add(matched(subject(run + "1", run, "one"), 1));
        for (int chunk = 0; chunk < 2; chunk++) {
            events.add(new RunPlanned(
                    run,
                    "plan",
                    T0,
                    "twins",
                    chunk,
                    2,
                    List.of(run + (chunk + 1)),
                    Map.of(),
                    1,
                    null,
                    List.of(),
                    null));
        }
        return events;
    }

    @Test
    void aRequestThatCannotBePlannedASecondTimeLeavesItsRunAsItWas() throws Exception {
        try (Store store = Store.open(emptyDatabase())) {
            Recorder recorder = new Recorder(store);
            recorder.record(wholeRun("done"));
            for (String run : List.of("done", "fresh")) {
                ComparisonRef whole = new ComparisonRef(run + "-all", run, "twins", null, "twins", null, null, 1);
                List<SpecificRecord> failure = List.of(
                        OutcomeWriter.eventOf(Outcome.noProof(whole, Outcome.Why.ERROR, "There is no such pair.")),
                        PlanEvents.of(new RunPlan(run, run, 1, null, List.of(whole), List.of()))
                                .get(0));
                failure.forEach(event -> recorder.record(List.of(event)));
                recorder.record(failure);
            }
            Reports reports = new Reports(store);
            Run done = reports.runWithResults("done").orElseThrow();
            assertThat(done.status()).isEqualTo(Run.Status.COMPLETED);
            assertThat(done.results()).extracting(Result::verdict).containsExactly("MATCH", "MISMATCH");
            assertThat(reports.runWithResults("fresh").orElseThrow().results())
                    .extracting(Result::verdict)
                    .containsExactly("ERROR");
        }
    }

    @Test
    void endsComparisonsThatWereLostOnceTheyAreCancelledOrOverdue() throws Exception {
        try (Store store = Store.open(emptyDatabase())) {
            Recorder recorder = new Recorder(store);
            Controls controls = new Controls(store);
            for (String run : List.of("lost", "cancelled", "paused", "patient")) {
                Origin origin = new Origin.Asked(
                        null, "wh:a.*", "wh:b.*", run.equals("patient") ? Map.of("timeLimit", "2d") : Map.of(), null);
                List<RunPlanned> plan = PlanEvents.of(new RunPlan(
                        run,
                        run,
                        1,
                        origin,
                        List.of(subject(run + 1, run, "one"), subject(run + 2, run, "two")),
                        List.of()));
                plan.forEach(chunk -> chunk.setPlannedAt(T0));
                recorder.record(plan);
                recorder.record(List.of(matched(subject(run + 1, run, "one"), 3600)));
            }
            controls.note("cancelled", "", "CANCEL", T0);
            controls.note("paused", "", "PAUSE", T0);
            Config config = new Config(Setting.of("loadproof.yml", "the file", null), List.of());
            BiFunction<Instant, Duration, List<String>> endedAfter = (start, time) -> {
                List<SpecificRecord> sent = new ArrayList<>();
                new Unanswered(store, config, sent::addAll, start).end(T0.plus(time));
                recorder.record(sent);
                return sent.stream()
                        .map(event -> ((ValidationFailed) event).getVerdict() + " "
                                + Refs.of(event).comparisonId())
                        .toList();
            };

            assertThat(endedAfter.apply(T0, Duration.ofSeconds(10))).isEmpty();
            assertThat(endedAfter.apply(T0, Duration.ofSeconds(20))).containsExactly("CANCELLED cancelled2");
            assertThat(endedAfter.apply(T0, Duration.ofHours(13)))
                    .as("counted from the last outcome")
                    .isEmpty();
            assertThat(endedAfter.apply(T0.plus(Duration.ofHours(13)), Duration.ofHours(14)))
                    .as("and from the service's start")
                    .isEmpty();
            assertThat(endedAfter.apply(T0, Duration.ofHours(14))).containsExactly("ERROR lost2");
            assertThat(endedAfter.apply(T0, Duration.ofDays(5))).containsExactly("ERROR patient2");
            assertThat(new Reports(store).run("lost").map(Run::status)).contains(Run.Status.COMPLETED);
        }
    }

    @Test
    void completesARunWithItsLastEventInAnyOrderAndWithRepeats() throws Exception {
        try (Store store = Store.open(emptyDatabase())) {
            Random random = new Random(1);
            for (int round = 0; round < 20; round++) {
                String run = "run" + round + "-";
                List<SpecificRecord> events = wholeRun(run);
                Collections.shuffle(events, random);
                for (SpecificRecord event : events) {
                    assertThat(new Reports(store).run(run).map(Run::status).orElse(null))
                            .isNotEqualTo(Run.Status.COMPLETED);
                    new Recorder(store).record(List.of(event, event));
                }
                Run stored = new Reports(store).runWithResults(run).orElseThrow();
                assertThat(stored.status()).isEqualTo(Run.Status.COMPLETED);
                assertThat(stored.summary()).isEqualTo(Map.of("match", 1L, "mismatch", 1L, "error", 0L));
                assertThat(stored.results().get(1).differences())
                        .extracting(difference -> difference.target().get("v"))
                        .containsExactly("nul\0 0", "nul\0 1");
            }
        }
    }

    @Test
    void keepsTheFirstVerdictOfAComparisonAndTheNewestOfATableAcrossARestart() throws Exception {
        Database database = emptyDatabase();
        try (Store store = Store.open(database)) {
            new Recorder(store).record(List.of(matched(subject("new", "r2", "t"), 9)));
            new Recorder(store).record(mismatch(subject("new", "r2", "t"), 10));
            new Recorder(store).record(mismatch(subject("old", "r1", "t"), 5));
        }
        try (Store store = Store.open(database)) {
            assertThat(new States(store).all(T0))
                    .map(TableState::result)
                    .extracting(Result::comparisonId, Result::verdict)
                    .containsExactly(tuple("new", "MATCH"));
        }
    }

    @Test
    void filtersAndPagesNewestFirst() throws Exception {
        try (Store store = Store.open(emptyDatabase())) {
            new Recorder(store)
                    .record(IntStream.range(0, 5)
                            .mapToObj(i -> matched(subject("c" + i, "run", i < 4 ? "Or_ders" : "orxders"), i / 2))
                            .toList());
            Function<ResultQuery, List<String>> ids = query -> new Reports(store)
                    .results(query).results().stream().map(Result::comparisonId).toList();
            Reports.Page first =
                    new Reports(store).results(new ResultQuery("or_ders", null, null, null, null, null, 3));

            assertThat(first.results()).extracting(Result::comparisonId).containsExactly("c3", "c2", "c1");
            assertThat(ids.apply(new ResultQuery("WH:A.OR_DERS", null, null, null, null, first.next(), 3)))
                    .containsExactly("c0");
            assertThat(ids.apply(new ResultQuery(null, "load-c2", "7", "MATCH", null, null, 9)))
                    .containsExactly("c2");
            assertThat(ids.apply(new ResultQuery(null, null, null, null, T0.plusSeconds(2), null, 9)))
                    .containsExactly("c4");
            assertThat(ids.apply(new ResultQuery(null, null, null, "ERROR", null, null, 9)))
                    .isEmpty();
        }
    }

    private static <T extends SpecificRecordBase> T inPartitions(T outcome, String... partitions) {
        outcome.put(
                "scope",
                Scope.newBuilder()
                        .setCoverage("PARTITIONS")
                        .setPartitions(Arrays.asList(partitions))
                        .build());
        return outcome;
    }

    private static String state(Store store) {
        return new States(store).all(T0).get(0).result().verdict();
    }

    @Test
    void aPartialMatchClearsOnlyWhatItCovers() throws Exception {
        try (Store store = Store.open(emptyDatabase())) {
            Recorder recorder = new Recorder(store);
            List<SpecificRecord> bad = mismatch(subject("bad", "r", "t"), 1);
            inPartitions((MismatchExplained) bad.get(0), "mon", null);
            recorder.record(bad);
            recorder.record(List.of(
                    inPartitions(matched(subject("a", "r", "t"), 2), "tue"),
                    inPartitions(matched(subject("b", "r", "t"), 3), "mon")));
            assertThat(state(store)).isEqualTo("MISMATCH");
            recorder.record(List.of(inPartitions(matched(subject("c", "r", "t"), 4), "wed", null)));
            assertThat(state(store)).isEqualTo("MATCH");
        }
    }

    @Test
    void threeOvertakenScansInARowBecomeTheState() throws Exception {
        try (Store store = Store.open(emptyDatabase())) {
            new Recorder(store).record(List.of(matched(subject("ok", "r", "t"), 0)));
            for (int scan = 1; scan <= 3; scan++) {
                assertThat(state(store)).isEqualTo("MATCH");
                ValidationFailed overtaken = OutcomeWriter.eventOf(
                        Outcome.noProof(subject("s" + scan, "r", "t"), Outcome.Why.SUPERSEDED, "later"));
                overtaken.setReadAt(T0.plusSeconds(scan));
                new Recorder(store).record(List.of(overtaken, Refs.copy(overtaken, subject("twin" + scan, "r", "t"))));
            }
            assertThat(state(store)).isEqualTo("SUPERSEDED");
        }
    }

    @Test
    void anOutcomeReplacesWaitingButNeverTheOtherWayRound() throws Exception {
        try (Store store = Store.open(emptyDatabase())) {
            ComparisonRef subject = subject("c", "r", "t");
            ComparisonNoted waiting = new ComparisonNoted(
                    "c", OutcomeWriter.eventOf(Outcome.noProof(subject, Outcome.Why.WAITING, "twin")), null, T0);
            new Recorder(store).record(List.of(waiting));
            assertThat(state(store)).isEqualTo("WAITING");
            new Recorder(store).record(List.of(matched(subject, 1), waiting));
            assertThat(state(store)).isEqualTo("MATCH");
        }
    }

    @Test
    void theDocumentedQueriesRunOnTheViews() throws Exception {
        try (Store store = Store.open(emptyDatabase())) {
            new Recorder(store).record(wholeRun("r"));
            Map.of(
                            "runs WHERE mismatches = 1",
                            1,
                            "results WHERE source_rows = 1",
                            1,
                            "tables",
                            2,
                            "differences WHERE change = 'ADDED'",
                            2,
                            "columns",
                            0,
                            "schema_findings",
                            0)
                    .forEach((view, rows) -> assertThat(store.<Integer>read(sql -> sql.client()
                                    .sql("SELECT count(*) FROM loadproof_" + view)
                                    .query(Integer.class)
                                    .single()))
                            .as(view)
                            .isEqualTo(rows));
            assertThat(Pattern.compile("(?s)```sql\n(.*?)```")
                            .matcher(Files.readString(
                                    Path.of(System.getProperty("loadproof.root"), "docs", "report.md")))
                            .results())
                    .isNotEmpty()
                    .allSatisfy(example -> store.read(
                            sql -> sql.client().sql(example.group(1)).query().listOfRows()));
        }
    }
}

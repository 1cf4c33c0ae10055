package dev.loadproof.load.lineage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadproof.config.Json;
import dev.loadproof.config.LoadproofException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LineageRunsTest {
    private static final String ORDERS = "{'namespace': 'n', 'name': 'orders'}";

    private static List<RunNote> notesIn(String json) {
        return EventReader.one(json.replace('\'', '"').getBytes(UTF_8)).notes();
    }

    private static List<RunNote> event(String type, String runFacets, String jobFacets, String outputs) {
        return notesIn(
                "{'eventType': '%s', 'run': {'runId': 'r', 'facets': {%s}}, 'job': {'name': 'j', 'facets': {%s}}, 'outputs': [%s]}"
                        .formatted(type, runFacets, jobFacets, outputs));
    }

    /** Through JSON, as they travel. */
    private static List<String> loadsOf(List<List<RunNote>> events) {
        LineageRuns runs = new LineageRuns();
        events.forEach(notes -> notes.forEach(note -> runs.add(Json.read(Json.write(note), RunNote.class))));
        return runs.outputs().stream()
                .map(written -> written.output().dataset().name() + " "
                        + written.run().loadId() + " " + written.run().batchId())
                .sorted()
                .toList();
    }

    @Test
    void eventsAddUpInAnyOrderAndNumber() {
        List<RunNote> start =
                event("START", "'nominalTime': {'nominalStartTime': '2026-03-01T01:00:00.000+01:00'}", "", ORDERS);
        List<RunNote> running =
                event("RUNNING", "'dbt_run': {'invocation_id': 'i'}", "", "{'namespace': 'n', 'name': 'items'}");
        List<RunNote> end = event("FAIL", "", "", "");

        assertThat(loadsOf(List.of(start, running))).isEmpty();
        assertThat(List.of(
                        List.of(start, running, end),
                        List.of(end, running, start),
                        List.of(running, end, end, start, running)))
                .allSatisfy(events -> assertThat(loadsOf(events))
                        .containsExactly("items i 2026-03-01T00:00:00Z", "orders i 2026-03-01T00:00:00Z"));
    }

    @ParameterizedTest
    @CsvSource({
        "COMPLETE, DBT, MODEL, 1",
        "FAIL, DBT, SEED, 1",
        "COMPLETE, DBT, SNAPSHOT, 1",
        "ABORT, DBT, MODEL, 0",
        "COMPLETE, DBT, TEST, 0",
        "COMPLETE, DBT, SQL, 0",
        "COMPLETE, AIRFLOW, TASK, 1",
        "COMPLETE, '', TEST, 0",
        "OTHER, SPARK, SQL_JOB, 0",
        "'', '', '', 0"
    })
    void onlyAFinishedRunThatWritesIsALoad(String type, String integration, String jobType, int loads) {
        assertThat(loadsOf(List.of(event(
                        type,
                        "",
                        "'jobType': {'integration': '%s', 'jobType': '%s'}".formatted(integration, jobType),
                        ORDERS))))
                .hasSize(loads);
    }

    @Test
    void aDroppedTableIsNoLoadUnlessItIsMadeAnew() {
        String changed =
                "{'namespace': 'n', 'name': 'orders', 'facets': {'lifecycleStateChange': {'lifecycleStateChange': '%s'}}}";
        List<RunNote> drop = event("START", "", "", changed.formatted("DROP"));

        assertThat(loadsOf(List.of(drop, event("COMPLETE", "", "", ORDERS)))).isEmpty();
        assertThat(loadsOf(List.of(drop, event("COMPLETE", "", "", changed.formatted("CREATE")))))
                .hasSize(1);
    }

    @Test
    void thousandsOfOutputsTravelInSmallNotes() {
        List<RunNote> notes = event(
                "COMPLETE",
                "",
                "",
                IntStream.range(0, 5000)
                        .mapToObj(n -> ORDERS.replace("orders", "t" + n))
                        .collect(Collectors.joining(",")));

        assertThat(notes).allMatch(note -> Json.write(note).length() < 100_000);
        assertThat(loadsOf(List.of(notes))).hasSize(5000);
    }

    @Test
    void otherEventsAreTakenAndIgnored() {
        assertThat(List.of(
                        "{'job': {'namespace': 'n', 'name': 'j'}, 'outputs': [" + ORDERS + "]}",
                        "{'dataset': " + ORDERS + "}",
                        "{'eventType': 'COMPLETE', 'producer': 'urn:loadproof', 'run': {'runId': 'r'}, 'outputs': ["
                                + ORDERS + "]}"))
                .allSatisfy(json -> assertThat(notesIn(json)).isEmpty());
    }

    @Test
    void membersThatAreNullOrOfAnotherShapeDoNoHarm() {
        assertThat(
                        notesIn(
                                "\uFEFF{'eventType': 'COMPLETE', 'eventTime': {'name': 1}, 'run': {'runId': 'r', 'facets': {'nominalTime': null, 'externalQuery': [], 'own': {'name': 1}}}, 'job': {'facets': null}, 'outputs': [{'namespace': 'n', 'name': 'orders', 'facets': {'symlinks': {'_deleted': true}}}]}"))
                .singleElement()
                .satisfies(note -> assertThat(note.written()).hasSize(1));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
        ~~                                                    | no OpenLineage event
        {}                                                    | no OpenLineage event
        [{'run': {'runId': 'r'}}]                             | /api/v1/lineage/batch
        {'run': {'runId': 'r'}                                | not JSON
        {'run': {'runId': 'r'}} {'run': {'runId': 's'}}       | not JSON
        {'run': {}, 'job': {'name': 'j'}}                     | no "run.runId"
        {'run': {'runId': 'r'}, 'outputs': 'orders'}          | "outputs" must be a list
        {'run': {'runId': 'r'}, 'outputs': [{}]}              | An output has no "namespace"
        {'run': {'runId': 'r'}, 'outputs': [{'namespace': 'n'}]} | An output has no "name"
        """)
    void refusesWhatIsNoEvent(String json, String complaint) {
        assertThatThrownBy(() -> notesIn(json))
                .isInstanceOf(LoadproofException.class)
                .hasMessageContaining(complaint);
    }

    @ParameterizedTest
    @CsvSource({"10001, '10,000 events'", "5000000, '500,000 values'"})
    void refusesABatchOfTooMany(int events, String limit) {
        byte[] batch = ("[" + "{},".repeat(events - 1) + "{}]").getBytes(UTF_8);

        assertThatThrownBy(() -> EventReader.batch(batch)).hasMessageContaining(limit);
    }

    @Test
    void aBatchKeepsTheIndexOfEachEvent() {
        assertThat(EventReader.batch("[{}, 7, null, {\"x\": 1}, {\"run\": {\"runId\": \"r\"}}]".getBytes(UTF_8)))
                .hasSize(5);
        assertThat(EventReader.batch("[]".getBytes(UTF_8))).isEmpty();
    }
}

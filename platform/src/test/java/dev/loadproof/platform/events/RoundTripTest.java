package dev.loadproof.platform.events;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.model.BucketHint;
import dev.loadproof.model.ComparisonRef;
import dev.loadproof.model.ComparisonSpec;
import dev.loadproof.model.ScanRequest;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.option.TableOptions;
import dev.loadproof.model.outcome.Cause;
import dev.loadproof.model.outcome.CellValues;
import dev.loadproof.model.outcome.ChangedColumn;
import dev.loadproof.model.outcome.Counts;
import dev.loadproof.model.outcome.Details;
import dev.loadproof.model.outcome.Finding;
import dev.loadproof.model.outcome.MismatchKind;
import dev.loadproof.model.outcome.Outcome;
import dev.loadproof.model.outcome.Scope;
import dev.loadproof.model.outcome.SuspectedMismatch;
import dev.loadproof.model.outcome.UsedKey;
import dev.loadproof.model.reference.Reference;
import dev.loadproof.model.run.Estimate;
import dev.loadproof.model.run.EstimateAnswer;
import dev.loadproof.model.run.LoadEvent;
import dev.loadproof.model.run.LoadRequest;
import dev.loadproof.model.run.PlanRequest;
import dev.loadproof.model.run.RunRequest;
import dev.loadproof.schemas.events.TableMismatched;
import dev.loadproof.schemas.events.internal.DifferencesFound;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.avro.message.BinaryMessageDecoder;
import org.apache.avro.message.BinaryMessageEncoder;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificRecord;
import org.junit.jupiter.api.Test;

/** Each field has a value of its own, so that one which is dropped or swapped on the way shows. */
class RoundTripTest {
    private static final Instant TIME = Instant.parse("2026-03-01T06:00:00.123Z");
    private static final ComparisonRef REF =
            new ComparisonRef("id", "run", "pair", "source", "target", "load", "batch", 2);
    private static final ComparisonSpec SPEC = ComparisonSpec.of(
            Reference.parse("wh:a"),
            Reference.parse("wh:b"),
            TableOptions.of(Map.of("exclude", "v")).asRequested());
    private static final Counts ROWS = new Counts(1, 2, 3, 4, 5, 6, 7, true);
    private static final UsedKey KEY = new UsedKey(List.of("k"), UsedKey.Origin.INFERRED);

    private static Details details(TableOption.Strategy strategy, Map<String, Long> rules, CellValues values) {
        return new Details(
                new Scope(
                        Scope.Part.PARTITIONS,
                        "filter",
                        List.of("excluded"),
                        List.of("file"),
                        Arrays.asList("p", null),
                        true,
                        Map.of("o", "v")),
                List.of(new Finding("column", Finding.Level.WARNING, "finding")),
                List.of("warning"),
                strategy,
                rules,
                List.of("query"),
                List.of("statement"),
                values);
    }

    @SuppressWarnings("unchecked")
    private static <T extends SpecificRecord> T overTheWire(T event) throws IOException {
        SpecificData model = SpecificData.getForSchema(event.getSchema());
        return (T) new BinaryMessageDecoder<>(model, event.getSchema())
                .decode(new BinaryMessageEncoder<>(model, event.getSchema()).encode(event));
    }

    @Test
    void outcomes() throws IOException {
        Details details = details(TableOption.Strategy.PORTABLE, Map.of("rule", 8L), CellValues.NONE);
        for (Outcome outcome : List.of(
                new Outcome.Match(REF, TIME, details, ROWS, KEY),
                new Outcome.Mismatch(
                        REF,
                        TIME,
                        details,
                        ROWS,
                        KEY,
                        List.of(MismatchKind.SCHEMA),
                        List.of(new ChangedColumn("v", 9, Cause.ROUNDED, "detail")),
                        true),
                new Outcome.NoProof(REF, TIME, details, ROWS, Outcome.Why.ERROR, "reason", true))) {
            assertThat(OutcomeReader.outcomeIn(
                            overTheWire(OutcomeWriter.eventsOf(outcome).get(0))))
                    .contains(outcome);
        }
    }

    @Test
    void aSuspectedMismatch() throws IOException {
        SuspectedMismatch mismatch = new SuspectedMismatch(
                REF,
                TIME,
                details(null, Map.of(), CellValues.NONE),
                SPEC,
                true,
                1L,
                2L,
                new BucketHint(3, 4, 5, "d", List.of(6)));

        assertThat(OutcomeReader.suspectedIn((TableMismatched)
                        overTheWire(OutcomeWriter.eventsOf(mismatch).get(0))))
                .isEqualTo(mismatch);
    }

    @Test
    void cellValuesGoBeforeTheirOutcomeInChunksThatKafkaTakes() throws IOException {
        List<CellValues.Row> rows = IntStream.range(0, 1000)
                .mapToObj(i -> new CellValues.Row(
                        CellValues.Change.ADDED,
                        CellValues.Duplicate.DUPLICATE_TARGET,
                        Map.of("k", "" + i),
                        null,
                        Map.of("v", "é".repeat(500))))
                .toList();
        CellValues values = new CellValues(rows, List.of(), List.of(), List.of(), List.of(), List.of());

        List<SpecificRecord> events =
                OutcomeWriter.eventsOf(new Outcome.Match(REF, TIME, details(null, Map.of(), values), ROWS, KEY));

        assertThat(events).hasSize(4);
        assertThat(OutcomeReader.chunksOf(events.get(3))).isEqualTo(3);
        List<CellValues.Row> read = new ArrayList<>();
        for (SpecificRecord event : events.subList(0, 3)) {
            DifferencesFound chunk = overTheWire((DifferencesFound) event);
            assertThat(chunk.toByteBuffer().remaining()).isLessThan(512 * 1024);
            read.addAll(ValueChunks.in(chunk).rows());
        }
        assertThat(read).isEqualTo(rows);
    }

    @Test
    void requests() throws IOException {
        Map<String, Object> options = Map.of("key", List.of("id"));
        ScanRequest scan = new ScanRequest(REF, SPEC, 3);
        RunRequest run = new RunRequest("run", TIME, "pair", "source", "target", options);
        LoadRequest load = new LoadRequest("load", "table", true, List.of("file"), "batch", options);
        LoadEvent loaded = new LoadEvent(
                "table",
                "load",
                "batch",
                "mode",
                List.of("file"),
                List.of("p"),
                "query",
                TIME,
                new LoadEvent.Rows(1L, 2L, 3L, 4L, 5L, 6L));
        PlanRequest plan = new PlanRequest(
                "run", loaded, 2, Map.of("id", new PlanRequest.Repeat("pair", "source", "target")), true);
        EstimateAnswer answer = EstimateAnswer.of(
                new Estimate(1, 2, 3, List.of(new Estimate.Part("source", "target", 4, 5, 6)), List.of("warning")),
                "state");

        assertThat(RequestEvents.in(overTheWire(RequestEvents.of(scan)))).isEqualTo(scan);
        assertThat(RequestEvents.in(overTheWire(RequestEvents.of(run)))).isEqualTo(run);
        assertThat(RequestEvents.in(overTheWire(RequestEvents.of(load)))).isEqualTo(load);
        assertThat(RequestEvents.in(overTheWire(RequestEvents.of(loaded)), () -> "other"))
                .isEqualTo(loaded);
        assertThat(PlanEvents.in(overTheWire(PlanEvents.of(plan)))).isEqualTo(plan);
        assertThat(EstimateEvents.in(overTheWire(EstimateEvents.questionAbout(run, TIME))))
                .isEqualTo(run.origin());
        for (EstimateAnswer given : List.of(answer, EstimateAnswer.refused("down", true))) {
            assertThat(EstimateEvents.in(overTheWire(EstimateEvents.of("id", given))))
                    .isEqualTo(given);
        }
    }
}

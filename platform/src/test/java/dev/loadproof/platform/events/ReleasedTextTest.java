package dev.loadproof.platform.events;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.config.Json;
import dev.loadproof.model.BucketHint;
import dev.loadproof.model.ComparisonRef;
import dev.loadproof.model.ComparisonSpec;
import dev.loadproof.model.Pin;
import dev.loadproof.model.Role;
import dev.loadproof.model.option.TableOptions;
import dev.loadproof.model.outcome.CellValues;
import dev.loadproof.model.reference.FileReference;
import dev.loadproof.model.reference.Reference;
import dev.loadproof.model.run.LoadEvent;
import dev.loadproof.model.run.Origin;
import dev.loadproof.model.run.PlanRequest;
import dev.loadproof.schemas.events.internal.DifferencesFound;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The registry cannot check the JSON within events, so it is held to files that the release wrote. */
class ReleasedTextTest {
    private static final Instant TIME = Instant.parse("2026-03-01T06:00:00.123Z");

    private static String released(String name) throws IOException {
        try (InputStream file = ReleasedTextTest.class.getResourceAsStream("/released/" + name + ".json")) {
            return new String(file.readAllBytes(), UTF_8).strip();
        }
    }

    @Test
    void aSpec() throws IOException {
        TableOptions options = TableOptions.of(Map.of("mask", List.of("ssn")))
                .then(TableOptions.of(Map.of("where", "id > 1")).asOwn());
        ComparisonSpec spec = ComparisonSpec.of(
                        new FileReference(List.of("/in/a.csv")), Reference.parse("wh:s.\"a.b\"@after:7"), options)
                .proving(new ComparisonSpec.Load("l1", true, false))
                .without(Role.TARGET)
                .limitedTo(Arrays.asList("x", null))
                .pinned(Role.SOURCE, Pin.at(TIME))
                .pinned(Role.TARGET, new Pin("q1", null, true));

        assertThat(SpecText.specIn(released("spec"))).isEqualTo(spec);
        assertThat(Json.readObject(SpecText.of(spec).replace(",\"requested\":false", "")))
                .isEqualTo(Json.readObject(released("spec")));
    }

    @Test
    void aBucketHint() {
        BucketHint hint = new BucketHint(7, 10, 11, "abc", List.of(2, 5));

        assertThat(SpecText.of(hint)).isEqualTo("1 7 10 11 abc 2,5");
        assertThat(SpecText.hintIn("1 7 10 11 abc 2,5")).isEqualTo(hint);
        assertThat(SpecText.hintIn("2 of a later version")).isNull();
    }

    @Test
    void origins() throws IOException {
        Map<String, Origin> origins = Map.of(
                "origin-request",
                new Origin.Asked("twins", null, null, Map.of("key", List.of("id")), Duration.ofHours(24)),
                "origin-load",
                new LoadEvent(
                        "wh:s.t",
                        "l1",
                        "7",
                        "COPY",
                        List.of("/in/a.csv"),
                        Arrays.asList("x", null),
                        "q1",
                        TIME,
                        new LoadEvent.Rows(3L, null, null, null, null, null)));

        for (Map.Entry<String, Origin> origin : origins.entrySet()) {
            assertThat(PlanEvents.originIn(released(origin.getKey()))).isEqualTo(origin.getValue());
            assertThat(PlanEvents.of(PlanRequest.first("r", origin.getValue())).getOrigin())
                    .isEqualTo(released(origin.getKey()));
        }
    }

    @Test
    void theNotesOfAChunk() throws IOException {
        CellValues values = new CellValues(
                List.of(),
                List.of(new CellValues.Metric(true, "x", "v", "sum", "1", "2", false)),
                List.of(new CellValues.Partition(null, CellValues.Status.SOURCE_ONLY, 1, 0)),
                List.of("a pattern"),
                List.of("accept:"),
                List.of("SELECT 1"));

        assertThat(ValueChunks.in(new DifferencesFound("c", TIME, 0, List.of(), released("notes"))))
                .isEqualTo(values);
        assertThat(ValueChunks.of(new ComparisonRef("c", "r", null, null, "t", null, null, 1), TIME, values))
                .extracting(DifferencesFound::getNotes)
                .containsExactly(released("notes"));
    }
}

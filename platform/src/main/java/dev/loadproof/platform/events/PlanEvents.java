package dev.loadproof.platform.events;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadproof.config.Json;
import dev.loadproof.model.ComparisonRef;
import dev.loadproof.model.Ids;
import dev.loadproof.model.run.LoadEvent;
import dev.loadproof.model.run.Origin;
import dev.loadproof.model.run.PlanRequest;
import dev.loadproof.model.run.Provenance;
import dev.loadproof.model.run.RunPlan;
import dev.loadproof.schemas.events.internal.PlanRequested;
import dev.loadproof.schemas.events.internal.RunPlanned;
import dev.loadproof.schemas.events.internal.Sides;
import dev.loadproof.schemas.wire.TableLoadedJson;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plans and the requests for them, to and from their events. */
public final class PlanEvents {
    /** An origin as events and the store's runs hold it. The load and the options are JSON within it. */
    private record OriginJson(
            @Nullable String load,
            @Nullable String pair,
            @Nullable String source,
            @Nullable String target,
            String options,
            @Nullable Duration every) {}

    /** So that a chunk of the longest names still fits a record. */
    private static final int COMPARISONS_PER_CHUNK = 100;

    private static final int LONGEST_NAME = 500;
    private static final int LONGEST_ORIGIN = 200_000;

    private PlanEvents() {}

    public static PlanRequested of(PlanRequest request) {
        Map<String, Sides> repeats = new HashMap<>();
        request.repeats()
                .forEach((id, sides) -> repeats.put(id, new Sides(sides.pair(), sides.source(), sides.target())));
        return new PlanRequested(
                request.runId(), textOf(request.origin()), request.attempt(), repeats, request.repeatsAll());
    }

    public static PlanRequest in(PlanRequested event) {
        Map<String, PlanRequest.Repeat> repeats = new HashMap<>();
        event.getRepeats()
                .forEach((id, sides) ->
                        repeats.put(id, new PlanRequest.Repeat(sides.getPair(), sides.getSource(), sides.getTarget())));
        return new PlanRequest(
                event.getRunId(), originIn(event.getOrigin()), event.getAttempt(), repeats, event.getRepeatsAll());
    }

    private static String textOf(Origin origin) {
        return Json.write(
                origin instanceof Origin.Asked asked
                        ? new OriginJson(
                                null,
                                asked.pair(),
                                asked.source(),
                                asked.target(),
                                Json.write(asked.options()),
                                asked.every())
                        : new OriginJson(
                                RequestEvents.of((LoadEvent) origin).toString(), null, null, null, "{}", null));
    }

    public static Origin originIn(String json) {
        OriginJson origin = Json.read(json, OriginJson.class);
        return origin.load != null
                ? RequestEvents.in(TableLoadedJson.read(origin.load.getBytes(UTF_8)), Ids::random)
                : new Origin.Asked(
                        origin.pair, origin.source, origin.target, Json.readObject(origin.options), origin.every);
    }

    /** To be sent after the events that start or end the comparisons: a crash must not leave a planned id with neither. */
    public static List<RunPlanned> of(RunPlan plan) {
        List<ComparisonRef> all = plan.comparisons();
        Provenance provenance = plan.provenance();
        String planId = Ids.derivedFrom(
                Stream.concat(all.stream().map(ComparisonRef::comparisonId), Stream.of(Json.write(provenance)))
                        .toArray(String[]::new));
        String origin = Optional.ofNullable(plan.origin())
                .map(PlanEvents::textOf)
                .filter(text -> text.length() <= LONGEST_ORIGIN)
                .orElse(null);
        Instant now = Instant.now();
        int count =
                1 + Math.max(0, Math.max(all.size(), provenance.excludedTables().size()) - 1) / COMPARISONS_PER_CHUNK;
        List<RunPlanned> chunks = new ArrayList<>();
        for (int chunk = 0; chunk < count; chunk++) {
            Map<String, Sides> sides = new LinkedHashMap<>();
            shareOf(all, chunk)
                    .forEach(ref -> sides.put(
                            ref.comparisonId(),
                            new Sides(shortened(ref.pair()), shortened(ref.source()), shortened(ref.target()))));
            chunks.add(new RunPlanned(
                    plan.runId(),
                    planId,
                    now,
                    shortened(plan.title()),
                    chunk,
                    count,
                    List.copyOf(sides.keySet()),
                    sides,
                    plan.attempt(),
                    chunk == 0 ? origin : null,
                    chunk == 0 ? plan.retired() : List.of(),
                    Json.write(provenance.excluding(shareOf(provenance.excludedTables(), chunk)))));
        }
        return chunks;
    }

    private static <T> List<T> shareOf(List<T> all, int chunk) {
        return all.stream()
                .skip((long) chunk * COMPARISONS_PER_CHUNK)
                .limit(COMPARISONS_PER_CHUNK)
                .toList();
    }

    private static @Nullable String shortened(@Nullable String text) {
        return text == null ? null : text.substring(0, Math.min(text.length(), LONGEST_NAME));
    }
}

package dev.loadproof.report.store;

import dev.loadproof.model.ComparisonRef;
import dev.loadproof.model.Ids;
import dev.loadproof.model.outcome.Cause;
import dev.loadproof.model.outcome.ChangedColumn;
import dev.loadproof.model.outcome.Details;
import dev.loadproof.model.outcome.Differences;
import dev.loadproof.model.outcome.Outcome;
import dev.loadproof.model.outcome.Reading;
import dev.loadproof.model.outcome.UsedKey;
import dev.loadproof.model.outcome.Verdicts;
import dev.loadproof.model.reference.Database;
import dev.loadproof.model.run.RunPlan;
import dev.loadproof.platform.events.OutcomeWriter;
import dev.loadproof.platform.events.PlanEvents;
import dev.loadproof.schemas.events.internal.RunPlanned;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.avro.specific.SpecificRecord;

/**
 * Fills a store with a history. Each night every table is loaded and checked, and once a week all are swept and the
 * sweep is retried. About one table in twenty differs at any time, a few checks fail, and one table in a hundred is
 * dropped half way. The pages benchmarks run this file as a program.
 */
public final class Nights {
    private static final int EVENTS_PER_BATCH = 2000;

    private static final UsedKey KEY = new UsedKey(List.of("id"), UsedKey.Origin.PRIMARY_KEY);

    private final Recorder recorder;
    private final int tables;
    private final int nights;
    private final List<SpecificRecord> events = new ArrayList<>();

    Nights(Store store, int tables, int nights) {
        this.recorder = new Recorder(store);
        this.tables = tables;
        this.nights = nights;
    }

    /** Takes the store's JDBC URL, the number of tables, and the number of nights. */
    public static void main(String[] arguments) {
        try (Store store = Store.open(new Database("store", arguments[0], null, null))) {
            new Nights(store, Integer.parseInt(arguments[1]), Integer.parseInt(arguments[2]))
                    .recordUntil(Instant.now());
        }
    }

    void recordUntil(Instant end) {
        for (int night = 0; night < nights; night++) {
            Instant start = end.minus(Duration.ofDays(nights - 1L - night)).minus(Duration.ofHours(6));
            for (int table = 0; table < tables; table++) {
                if (!isDropped(table, night)) {
                    String load = "load-" + night + "-" + table;
                    ComparisonRef ref = ref(Ids.runOfLoad(load, "wh:b.t" + table), table, load, "night-" + night, 1);
                    plan("load of " + ref.target(), List.of(ref), start.plusSeconds(table));
                    add(OutcomeWriter.eventsOf(outcome(ref, table, night, start.plusSeconds(table))));
                }
            }
            if ((nights - 1 - night) % 7 == 0) {
                sweep(night, 1, table -> true, start.plus(Duration.ofHours(3)));
                int tonight = night;
                sweep(
                        night,
                        2,
                        table -> differs(table, tonight) || fails(table, tonight),
                        start.plus(Duration.ofHours(4)));
            }
        }
        recorder.record(events);
    }

    private void sweep(int night, int attempt, IntPredicate isChecked, Instant start) {
        List<Integer> checked = IntStream.range(0, tables)
                .filter(table -> isChecked.test(table) && !isDropped(table, night))
                .boxed()
                .toList();
        Function<Integer, ComparisonRef> refOf = table -> ref("sweep-" + night, table, null, null, attempt);
        if (!checked.isEmpty()) {
            plan("twins", checked.stream().map(refOf).toList(), start);
            checked.forEach(table ->
                    add(OutcomeWriter.eventsOf(outcome(refOf.apply(table), table, night, start.plusMillis(table)))));
        }
    }

    private boolean isDropped(int table, int night) {
        return table % 100 == 99 && night >= nights / 2;
    }

    /** For three nights in sixty. */
    private static boolean differs(int table, int night) {
        return (table + night) % 60 < 3;
    }

    private static boolean fails(int table, int night) {
        return (table + 7 * night) % 500 == 10;
    }

    private static ComparisonRef ref(String run, int table, String load, String batch, int attempt) {
        return new ComparisonRef(
                Ids.derivedFrom(run, "t" + table),
                run,
                "twins",
                "wh:a.t" + table,
                "wh:b.t" + table,
                load,
                batch,
                attempt);
    }

    private static Outcome outcome(ComparisonRef ref, int table, int night, Instant at) {
        if (fails(table, night)) {
            return new Outcome.NoProof(
                    ref, at, Details.NONE, null, Outcome.Why.ERROR, "The warehouse is not available.", true);
        }
        long changed = 10L << (2 * ((table + night) % 60 % 3));
        Differences found = differs(table, night)
                ? new Differences(
                        0,
                        changed,
                        0,
                        0,
                        true,
                        Set.of(),
                        List.of(new ChangedColumn(
                                "total", changed, table % 2 == 0 ? Cause.ROUNDED : Cause.SCALED, null)),
                        List.of(),
                        0)
                : Differences.none(List.of());
        Reading rows = new Reading(100_000L + table, List.of());
        return Verdicts.decide(ref, at, rows, rows, found, KEY, Details.NONE);
    }

    private void plan(String title, List<ComparisonRef> refs, Instant at) {
        List<RunPlanned> chunks = PlanEvents.of(
                new RunPlan(refs.get(0).runId(), title, refs.get(0).attempt(), null, refs, List.of()));
        chunks.forEach(chunk -> chunk.setPlannedAt(at));
        add(chunks);
    }

    private void add(List<? extends SpecificRecord> more) {
        events.addAll(more);
        if (events.size() >= EVENTS_PER_BATCH) {
            recorder.record(events);
            events.clear();
        }
    }
}

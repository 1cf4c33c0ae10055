package dev.loadproof.fingerprint.twin;

import dev.loadproof.configuration.Config;
import dev.loadproof.configuration.Pair;
import dev.loadproof.model.Ids;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.run.Origin;
import dev.loadproof.model.run.PlanRequest;
import dev.loadproof.platform.events.PlanEvents;
import dev.loadproof.platform.events.Signals;
import dev.loadproof.schemas.events.internal.Deferral;
import dev.loadproof.schemas.events.internal.PlanRequested;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/** The schedules that full-check-every calls for, which the coordinator holds as work that is set aside again and again. */
public final class FullChecks {

    private FullChecks() {}

    /** A schedule that is already held keeps its time, so sending these at each start puts no check off. */
    public static Map<String, Deferral> byKey(Config config, Instant now) {
        Map<String, Deferral> schedules = new HashMap<>();
        for (Pair pair : config.pairs()) {
            pair.allOptions()
                    .flatMap(options -> options.get(TableOption.FULL_CHECK_EVERY).stream())
                    .filter(every -> !every.isZero())
                    .forEach(every -> schedules.put(
                            Ids.derivedFrom("schedule", String.valueOf(pair.name()), every.toString()),
                            new Deferral(
                                    PlanEvents.of(PlanRequest.first(
                                            "", new Origin.Asked(pair.name(), null, null, Map.of(), every))),
                                    now.plus(every),
                                    every.toMillis())));
        }
        return schedules;
    }

    public static PlanRequested runOf(String key, Deferral schedule) {
        return PlanRequested.newBuilder((PlanRequested) schedule.getWork())
                .setRunId(Signals.SCHEDULED_RUN
                        + Ids.derivedFrom(key, schedule.getNotBefore().toString()))
                .build();
    }
}

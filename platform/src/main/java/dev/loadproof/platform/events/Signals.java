package dev.loadproof.platform.events;

import dev.loadproof.model.ComparisonRef;
import dev.loadproof.model.Ids;
import dev.loadproof.schemas.events.internal.Deferral;
import dev.loadproof.schemas.events.internal.Signal;
import java.time.Instant;
import java.util.Locale;
import org.apache.avro.specific.SpecificRecord;

/** Addresses the coordinator, which holds the loads of a pair of tables until their verdict, and work that must wait. */
public final class Signals {
    /** How the id of a run that full-check-every started begins. */
    public static final String SCHEDULED_RUN = "full-check-";

    /** How the id of a run that a hook started begins. */
    public static final String HOOK_RUN = "hook-";

    private Signals() {}

    /** Whether the comparison's outcome is the coordinator's to publish, since it may serve or be overtaken by others. */
    public static boolean isCoordinated(ComparisonRef subject) {
        return subject.pair() != null
                && (subject.loadId() != null || subject.runId().startsWith(SCHEDULED_RUN));
    }

    /** Case does not count, since a twin that does not exist yet may come to be spelled either way. */
    public static String keyOfPair(ComparisonRef subject) {
        String sides = subject.pair() == null ? subject.target() : subject.source() + "\n" + subject.target();
        return Ids.derivedFrom("lane", String.valueOf(subject.pair()), sides.toLowerCase(Locale.ROOT));
    }

    public static Signal toPairOf(ComparisonRef subject, SpecificRecord body, Instant at) {
        return new Signal(keyOfPair(subject), at, body);
    }

    /** Sets work aside until a time, and for as long as its run is paused. */
    public static Signal deferring(SpecificRecord work, Instant notBefore) {
        return new Signal(Ids.random(), Instant.now(), new Deferral(work, notBefore, null));
    }
}

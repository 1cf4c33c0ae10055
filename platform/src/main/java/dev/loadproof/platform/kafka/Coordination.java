package dev.loadproof.platform.kafka;

import dev.loadproof.schemas.events.internal.CoordinatorState;
import dev.loadproof.schemas.events.internal.Signal;
import java.time.Instant;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.apache.avro.specific.SpecificRecord;

/**
 * A stage with state, which Kafka keeps for it by key. Its outputs go out before its state is saved, and after a crash
 * the signals since then are applied again. So {@code apply} must depend on nothing but its arguments.
 *
 * @param apply changes the state, and returns the events to send
 * @param due the signals that a state calls for by a given time, which reach {@code apply} through the topic
 * @param seeds signals to send whenever this instance is given its share of the keys
 * @param loadsPlannedBy the stage that reads the announced loads. No time passes for a state until that has caught up.
 */
public record Coordination(
        String name,
        BiFunction<CoordinatorState, Signal, List<SpecificRecord>> apply,
        BiFunction<CoordinatorState, Instant, List<Signal>> due,
        Supplier<List<Signal>> seeds,
        String loadsPlannedBy) {}

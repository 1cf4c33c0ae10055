package dev.loadproof.fingerprint;

import dev.loadproof.config.Setting;
import dev.loadproof.configuration.Config;
import dev.loadproof.fingerprint.twin.TwinCoordinator;
import dev.loadproof.platform.control.RunControls;
import dev.loadproof.platform.events.Refs;
import dev.loadproof.schemas.events.ValidationFailed;
import dev.loadproof.schemas.events.internal.ComparisonNoted;
import dev.loadproof.schemas.events.internal.CoordinatorState;
import dev.loadproof.schemas.events.internal.Signal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.specific.SpecificRecord;

/** The coordinator with a clock that the test moves. Signals that it sends come back to it, and each state goes through Avro. */
final class DrivenCoordinator {

    static final Instant T0 = Instant.parse("2026-03-01T06:00:00Z");

    final RunControls controls = new RunControls();
    final List<SpecificRecord> sent = new ArrayList<>();
    final Map<String, CoordinatorState> states = new HashMap<>();
    Config config = pairs(Map.of("twins", Map.of("source", "wh:a.*", "target", "wh:b.*", "wait-for-twin", "1m")));
    Instant now = T0;

    private TwinCoordinator twins;
    private int reported;

    DrivenCoordinator() {
        restart();
    }

    static Config pairs(Map<String, ?> pairs) {
        return new Config(Setting.of("loadproof.yml", "the file", Map.of("pairs", pairs)), List.of());
    }

    void restart() {
        twins = new TwinCoordinator(config, controls::isPaused, controls::isCancelled);
    }

    /** Returns what has been sent since the last call, in short. */
    List<String> signal(Signal signal) {
        apply(signal);
        return news();
    }

    private void apply(Signal signal) {
        CoordinatorState state =
                states.getOrDefault(signal.getKey(), new CoordinatorState(signal.getKey(), 0, 0L, 0L, null));
        sent.addAll(TwinCoordinator.apply(state, signal));
        try {
            states.put(signal.getKey(), CoordinatorState.fromByteBuffer(state.toByteBuffer()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    List<String> at(int second) {
        now = T0.plusSeconds(second);
        states.values().stream()
                .flatMap(state -> twins.due(state, now).stream())
                .toList()
                .forEach(this::apply);
        return news();
    }

    private List<String> news() {
        List<String> news = sent.subList(reported, sent.size()).stream()
                .map(DrivenCoordinator::inShort)
                .toList();
        reported = sent.size();
        return news;
    }

    private static String inShort(SpecificRecord event) {
        if (event instanceof ComparisonNoted note) {
            return (note.getWaiting() == null ? "SERVED " : "WAITING ") + note.getComparisonId();
        }
        return (event instanceof ValidationFailed failed
                        ? failed.getVerdict()
                        : event.getSchema().getName())
                + (Refs.isIn(event) ? " " + Refs.of(event).comparisonId() : "");
    }

    <T> T last(Class<T> type) {
        return sent.stream()
                .filter(type::isInstance)
                .map(type::cast)
                .reduce((earlier, later) -> later)
                .orElseThrow();
    }
}

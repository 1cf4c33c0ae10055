package dev.loadproof.fingerprint;

import dev.loadproof.config.Setting;
import dev.loadproof.configuration.Config;
import dev.loadproof.fingerprint.twin.TwinCoordinator;
import dev.loadproof.platform.control.RunControls;
import dev.loadproof.platform.events.Refs;
import dev.loadproof.platform.kafka.CoordinatorIo;
import dev.loadproof.platform.kafka.StreamsStage;
import dev.loadproof.schemas.Topic;
import dev.loadproof.schemas.events.ValidationFailed;
import dev.loadproof.schemas.events.internal.ComparisonNoted;
import dev.loadproof.schemas.events.internal.CoordinatorState;
import dev.loadproof.schemas.events.internal.Signal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import org.apache.avro.message.BinaryMessageEncoder;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.TestInputTopic;
import org.apache.kafka.streams.TestOutputTopic;
import org.apache.kafka.streams.TopologyTestDriver;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.state.KeyValueStore;

/** The coordinator's topology under TopologyTestDriver, with a clock and a watermark that the test moves. Signals that it sends come back to it. */
final class DrivenCoordinator implements AutoCloseable {

    static final Instant T0 = Instant.parse("2026-03-01T06:00:00Z");

    final RunControls controls = new RunControls();
    final List<SpecificRecord> sent = new ArrayList<>();
    final List<String> deadLetters = new ArrayList<>();
    final List<CoordinatorState> released = new ArrayList<>();
    final List<KeyValue<String, byte[]>> changelog = new ArrayList<>();
    Config config = pairs(Map.of("twins", Map.of("source", "wh:a.*", "target", "wh:b.*", "wait-for-twin", "1m")));
    Instant now = T0;
    boolean isPlanningBehind;

    private final Deque<Signal> unread = new ArrayDeque<>();
    private TopologyTestDriver driver;
    private TestInputTopic<byte[], byte[]> signals;
    private TestOutputTopic<String, byte[]> changes;
    private int reported;
    private int restarts;

    DrivenCoordinator() {
        restart();
    }

    static Config pairs(Map<String, ?> pairs) {
        return new Config(Setting.of("loadproof.yml", "the file", Map.of("pairs", pairs)), List.of());
    }

    /** A new instance, which knows only what the changelog holds. */
    void restart() {
        if (driver != null) {
            driver.close();
        }
        CoordinatorIo io = new CoordinatorIo(
                DrivenCoordinator::encode,
                this::decode,
                events -> events.forEach(event -> (event instanceof Signal signal
                                ? (Runnable) () -> unread.add(signal)
                                : (Runnable) () -> sent.add(event))
                        .run()),
                (record, reason) -> deadLetters.add(reason),
                Runnable::run,
                partition -> released,
                time -> isPlanningBehind ? T0 : time);
        StreamsBuilder builder = new StreamsBuilder();
        CoordinatorConfiguration.topology(io, new TwinCoordinator(config, controls::isPaused, controls::isCancelled))
                .accept(builder.stream("signal", Consumed.with(Serdes.ByteArray(), Serdes.ByteArray())));
        Properties settings = new Properties();
        settings.put("application.id", "coordinate");
        driver = new TopologyTestDriver(builder.build(), settings, now);
        signals = driver.createInputTopic(
                "signal", Serdes.ByteArray().serializer(), Serdes.ByteArray().serializer());
        changes = driver.createOutputTopic(
                "coordinate-store-changelog",
                Serdes.String().deserializer(),
                Serdes.ByteArray().deserializer());
        KeyValueStore<String, byte[]> store = driver.getKeyValueStore(StreamsStage.STORE);
        List.copyOf(changelog).forEach(change -> store.put(change.key, change.value));
        changelog.clear();
        // Offsets start again in a new driver, so the signals' times have to tell them from the old ones.
        restarts++;
    }

    private static byte[] encode(SpecificRecord event) {
        try {
            return new BinaryMessageEncoder<SpecificRecord>(
                            SpecificData.getForSchema(event.getSchema()), event.getSchema())
                    .encode(event)
                    .array();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private SpecificRecord decode(Topic topic, byte[] bytes) {

        try {
            return topic == Topic.SIGNAL
                    ? Signal.getDecoder().decode(bytes)
                    : CoordinatorState.getDecoder().decode(bytes);
        } catch (IOException | RuntimeException e) {
            throw new SerializationException("Not Avro.", e);
        }
    }

    /** Returns what has been sent since the last call, in short. */
    List<String> signal(Signal signal) {
        return pipe(encode(signal));
    }

    List<String> pipe(byte[] value) {
        signals.pipeInput(null, value, T0.plusMillis(restarts));
        return news();
    }

    List<String> at(int second) {
        Duration step = Collections.max(
                List.of(Duration.between(now, T0.plusSeconds(second)), CoordinatorProcessor.BETWEEN_LOOKS));
        now = now.plus(step);
        driver.advanceWallClockTime(step);
        return news();
    }

    private List<String> news() {
        while (!unread.isEmpty()) {
            signals.pipeInput(null, encode(unread.remove()), T0.plusMillis(restarts));
        }
        changelog.addAll(changes.readKeyValuesToList());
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

    Set<String> keys() {
        Set<String> keys = new HashSet<>();
        changelog.forEach(change -> {
            if (change.value == null) {
                keys.remove(change.key);
            } else {
                keys.add(change.key);
            }
        });
        return keys;
    }

    @Override
    public void close() {
        driver.close();
    }
}

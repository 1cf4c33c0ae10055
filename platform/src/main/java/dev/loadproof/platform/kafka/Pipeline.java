package dev.loadproof.platform.kafka;

import dev.loadproof.platform.work.Scheduler;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.Lifecycle;
import org.springframework.context.SmartLifecycle;

/**
 * Gets a service ready: topics, then schemas, then consumers. It waits for a cluster that is not there yet, and is
 * healthy only while all three are in order.
 */
public final class Pipeline implements SmartLifecycle, HealthIndicator {
    private final TopicAdmin admin;
    private final Lifecycle bindings;

    /** Health needs no token, so where the other routes do, it names no table. */
    private final boolean namesTables;

    private final List<Intake> intakes;
    private final List<Replay> replays;
    private final List<StreamsStage> coordinators;
    private final Retry startUp = new Retry("Start-up");
    private final Thread starter;
    private volatile boolean running;
    private volatile boolean started;

    Pipeline(
            TopicAdmin admin,
            Codec codec,
            Lifecycle bindings,
            boolean namesTables,
            List<Intake> intakes,
            List<Replay> replays,
            List<StreamsStage> coordinators) {
        this.replays = replays;
        this.coordinators = coordinators;
        this.admin = admin;
        this.bindings = bindings;
        this.namesTables = namesTables;
        this.intakes = intakes;
        this.starter = new Thread(
                () -> started = startUp.untilDone(() -> {
                    admin.createMissingTopics();
                    codec.registerSchemas();
                    replays.forEach(Replay::catchUp);
                    coordinators.forEach(StreamsStage::start);
                    bindings.start();
                }),
                "loadproof-start");
    }

    /** Why the service is not ready, if it is not. */
    public Optional<String> trouble() {
        if (!started) {
            return startUp.obstacle().or(() -> Optional.of("Starting."));
        }
        return Stream.of(
                        intakes.stream().map(Intake::trouble),
                        replays.stream().map(Replay::trouble),
                        coordinators.stream().map(StreamsStage::trouble))
                .flatMap(troubles -> troubles.flatMap(Optional::stream))
                .findFirst()
                .or(admin::trouble);
    }

    List<Intake> intakes() {
        return intakes;
    }

    /** Work that is stuck is listed, and leaves the service up: it holds up nothing else, and a restart would not help it. */
    @Override
    public Health health() {
        Health.Builder health = trouble()
                .map(reason -> Health.down().withDetail("reason", reason))
                .orElseGet(Health::up);
        List<Map<String, Object>> stuck = intakes.stream()
                .flatMap(intake -> intake.stuck().stream().map(work -> describe(intake.name(), work)))
                .toList();
        return (stuck.isEmpty() ? health : health.withDetail("stuck", stuck)).build();
    }

    private Map<String, Object> describe(String stage, Scheduler.Stuck work) {
        Map<String, Object> description =
                new TreeMap<>(Map.of("stage", stage, "queue", work.queue(), "seconds", work.seconds()));
        if (namesTables) {
            description.putAll(Map.of("work", work.work(), "reason", work.reason()));
        }
        return description;
    }

    @Override
    public void start() {
        running = true;
        starter.start();
    }

    @Override
    public void stop() {
        startUp.giveUp();
        starter.interrupt();
        Instant deadline = Instant.now().plusSeconds(10);
        intakes.forEach(Intake::stopTaking);
        intakes.forEach(intake -> intake.closeBy(deadline));
        List<CompletableFuture<Boolean>> consumers =
                intakes.stream().map(Intake::stopConsuming).toList();
        coordinators.forEach(StreamsStage::close);
        consumers.forEach(CompletableFuture::join);
        bindings.stop();
        replays.forEach(Replay::close);
        running = false;
    }

    @Override
    public boolean isRunning() {
        return running;
    }
}

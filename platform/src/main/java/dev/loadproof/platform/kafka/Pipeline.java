package dev.loadproof.platform.kafka;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.cloud.stream.binder.BinderFactory;
import org.springframework.context.SmartLifecycle;

/**
 * Gets a service ready: topics, then schemas, then consumers. It waits for a cluster that is not there yet, and is
 * healthy only while all three are in order.
 */
public final class Pipeline implements SmartLifecycle, HealthIndicator {
    private final TopicAdmin admin;
    private final Bindings bindings;
    private final List<Intake> intakes;
    private final List<Replay> replays;
    private final List<Coordinator> coordinators;
    private final Retry startUp = new Retry("Start-up");
    private final Thread starter;
    private volatile boolean running;
    private volatile boolean started;

    Pipeline(
            TopicAdmin admin,
            Codec codec,
            Bindings bindings,
            BinderFactory binders,
            List<Intake> intakes,
            List<Replay> replays,
            List<Coordinator> coordinators) {
        this.replays = replays;
        this.coordinators = coordinators;
        this.admin = admin;
        this.bindings = bindings;
        this.intakes = intakes;
        this.starter = new Thread(
                () -> started = startUp.untilDone(() -> {
                    admin.createMissingTopics();
                    codec.registerSchemas();
                    replays.forEach(Replay::catchUp);
                    coordinators.forEach(Coordinator::start);
                    intakes.stream()
                            .filter(intake -> intake.subscription().isShared())
                            .forEach(intake -> bindings.bind(intake, binders));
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
                        coordinators.stream().map(Coordinator::trouble))
                .flatMap(troubles -> troubles.flatMap(Optional::stream))
                .findFirst()
                .or(bindings::trouble)
                .or(admin::trouble);
    }

    @Override
    public Health health() {
        return trouble()
                .map(reason -> Health.down().withDetail("reason", reason))
                .orElseGet(Health::up)
                .build();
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
        // What the replays tell, such as that a proof has ended, may be what a batch in hand is waiting for.
        List<Intake> shared = intakes.stream()
                .filter(intake -> intake.subscription().isShared())
                .toList();
        shared.forEach(Intake::stopTaking);
        shared.forEach(Intake::close);
        bindings.close();
        coordinators.forEach(Coordinator::close);
        intakes.forEach(Intake::stopTaking);
        replays.forEach(Replay::close);
        running = false;
    }

    @Override
    public boolean isRunning() {
        return running;
    }
}

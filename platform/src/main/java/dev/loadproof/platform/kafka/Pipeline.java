package dev.loadproof.platform.kafka;

import java.util.List;
import java.util.Optional;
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
    private final Retry startUp = new Retry("Start-up");
    private final Thread starter;
    private volatile boolean running;
    private volatile boolean started;

    Pipeline(TopicAdmin admin, Codec codec, Bindings bindings, BinderFactory binders, List<Intake> intakes) {
        this.admin = admin;
        this.bindings = bindings;
        this.intakes = intakes;
        this.starter = new Thread(
                () -> started = startUp.untilDone(() -> {
                    admin.createMissingTopics();
                    codec.registerSchemas();
                    intakes.forEach(intake -> bindings.bind(intake, binders));
                }),
                "loadproof-start");
    }

    /** Why the service is not ready, if it is not. */
    public Optional<String> trouble() {
        if (!started) {
            return startUp.obstacle().or(() -> Optional.of("Starting."));
        }
        return intakes.stream()
                .flatMap(intake -> intake.trouble().stream())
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
        intakes.forEach(Intake::close);
        bindings.close();
        running = false;
    }

    @Override
    public boolean isRunning() {
        return running;
    }
}

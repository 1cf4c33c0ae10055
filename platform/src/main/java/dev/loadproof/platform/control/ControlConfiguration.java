package dev.loadproof.platform.control;

import dev.loadproof.configuration.Config;
import dev.loadproof.platform.events.EventSink;
import dev.loadproof.platform.kafka.Replayed;
import dev.loadproof.schemas.Topic;
import dev.loadproof.schemas.events.internal.RunControlled;
import java.time.Duration;
import java.time.Instant;
import org.springframework.context.ApplicationListener;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.context.event.ContextClosedEvent;

/** What a service imports whose stages read warehouses. */
@Configuration(proxyBeanMethods = false)
@Import({RunControls.class})
public class ControlConfiguration {
    /** Half of what an intake waits for its batch, which leaves the rest for stopping the queries. */
    private static final Duration GRACE = Duration.ofSeconds(5);

    @Bean
    StageRunner stageRunner(RunControls controls, Config config, EventSink sink) {
        return new StageRunner(controls, config.fingerprint(), sink);
    }

    @Bean
    ApplicationListener<ContextClosedEvent> runnerCloser(StageRunner runner) {
        return closed -> runner.closeAt(Instant.now().plus(GRACE));
    }

    @Bean
    Replayed runControlUpdates(RunControls controls) {
        return new Replayed("run-control", Topic.RUN_CONTROLLED, event -> controls.note((RunControlled) event));
    }
}

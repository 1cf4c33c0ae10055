package dev.loadproof.fingerprint;

import dev.loadproof.comparison.batch.Paces;
import dev.loadproof.comparison.diff.Explainer;
import dev.loadproof.comparison.fingerprint.Fingerprinter;
import dev.loadproof.configuration.Config;
import dev.loadproof.fingerprint.poll.CheckNotes;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.outcome.SuspectedMismatch;
import dev.loadproof.platform.PlatformConfiguration;
import dev.loadproof.platform.Services;
import dev.loadproof.platform.control.ControlConfiguration;
import dev.loadproof.platform.control.Outages;
import dev.loadproof.platform.control.StageRunner;
import dev.loadproof.platform.events.EventSink;
import dev.loadproof.platform.kafka.Subscription;
import dev.loadproof.warehouse.Warehouses;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;

/** The fingerprint service. */
@SpringBootConfiguration(proxyBeanMethods = false)
@Import({
    PlatformConfiguration.class,
    ControlConfiguration.class,
    EstimateConfiguration.class,
    RepairConfiguration.class,
    CoordinatorConfiguration.class,
    PollConfiguration.class
})
public class FingerprintApplication {
    public static final int DEFAULT_PORT = 8082;

    public static void main(String[] args) {
        Services.main(FingerprintApplication.class, DEFAULT_PORT, args);
    }

    @Bean
    @ConditionalOnMissingBean
    Warehouses fingerprintWarehouses(Config config) {
        return Warehouses.forReading(config.connections());
    }

    @Bean
    Subscription planning(Config config, Warehouses warehouses, EventSink sink) {
        PlanIntake intake = new PlanIntake(config, warehouses, sink);
        return Subscription.shared("plan", intake::accept)
                .placedBy(intake::placementOf)
                .endingFailuresWith(intake::end);
    }

    @Bean
    Subscription hashing(Config config, Warehouses warehouses, StageRunner runner, EventSink events) {
        // The runner makes the batches, and gives each a thread. A batch has one time limit.
        return runner.fingerprinting(new Paces(warehouses, config.fingerprint())::of, (requests, stopped, sink) -> {
            Warehouses limited =
                    warehouses.within(requests.get(0).spec().options().get(TableOption.TIME_LIMIT), Outages.LOCK_WAIT);
            events.send(PollConfiguration.eventsOf(new CheckNotes(limited).starting(requests, Instant.now())));
            new Fingerprinter(limited, config.fingerprint().oneAtOnce()).fingerprint(requests, stopped, results -> {
                // Keys are cell values, and the way to the diff service is a public topic.
                List<SuspectedMismatch> ofKeys = results.stream()
                        .flatMap(result -> result instanceof SuspectedMismatch found
                                        && found.spec()
                                                .options()
                                                .get(TableOption.ONLY_KEYS)
                                                .isPresent()
                                ? Stream.of(found)
                                : Stream.empty())
                        .toList();
                sink.accept(results.stream()
                        .filter(result -> !ofKeys.contains(result))
                        .toList());
                new Explainer(limited, config.fingerprint().oneAtOnce(), null).explain(ofKeys, stopped, sink);
            });
        });
    }
}

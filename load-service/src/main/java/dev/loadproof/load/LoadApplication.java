package dev.loadproof.load;

import dev.loadproof.configuration.Config;
import dev.loadproof.platform.PlatformConfiguration;
import dev.loadproof.platform.Services;
import dev.loadproof.platform.control.Outages;
import dev.loadproof.platform.events.EventSink;
import dev.loadproof.platform.events.OutcomeReader;
import dev.loadproof.platform.events.OutcomeWriter;
import dev.loadproof.platform.events.PlanEvents;
import dev.loadproof.platform.events.RequestEvents;
import dev.loadproof.platform.kafka.Received;
import dev.loadproof.platform.kafka.Subscription;
import dev.loadproof.schemas.Topic;
import dev.loadproof.schemas.events.internal.LoadRequested;
import dev.loadproof.schemas.events.internal.LoadStatusChanged;
import dev.loadproof.warehouse.Warehouses;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;

/** The load service. */
@SpringBootConfiguration(proxyBeanMethods = false)
@Import({PlatformConfiguration.class, LoadController.class, LoadStatuses.class})
public class LoadApplication {
    public static final int DEFAULT_PORT = 8081;

    public static void main(String[] args) {
        Services.main(LoadApplication.class, DEFAULT_PORT, args);
    }

    @Bean
    @ConditionalOnMissingBean
    Warehouses loadWarehouses(Config config) {
        return Warehouses.forLoading(config.connections());
    }

    @Bean
    Proofs proofs(Config config, Warehouses warehouses) {
        return new Proofs(warehouses, config.waitForProof());
    }

    @Bean
    Loader loader(Config config, Warehouses warehouses, Proofs proofs) {
        return new Loader(config, warehouses, config.fileRoots(), proofs);
    }

    @Bean
    Subscription loading(Config config, Loader loader, EventSink sink) {
        Outages outages = new Outages(config.fingerprint().retryFor());
        return Subscription.shared(
                "load",
                List.of(Topic.LOAD_REQUESTED),
                batch -> Received.all(LoadRequested.class, batch)
                        .forEach(request -> publish(
                                loader.load(
                                        RequestEvents.in(request),
                                        step -> {},
                                        () -> outages.nextTry(request.getLoadId(), 1, Instant.now())
                                                .map(time -> Duration.between(Instant.now(), time))),
                                sink)));
    }

    private static void publish(Loader.Ended ended, EventSink sink) {
        if (ended instanceof Loader.Committed load) {
            sink.send(RequestEvents.of(load.event()));
            sink.send(load.summary().toEvent(load.event()));
        } else if (ended instanceof Loader.Failed load) {
            sink.send(OutcomeWriter.eventOf(load.outcome()));
            sink.send(PlanEvents.of(load.run()));
            sink.send(load.summary().toEvent(null));
        }
    }

    @Bean
    Subscription endsOfProofs(Proofs proofs) {
        return Subscription.shared(
                "load-proofs",
                List.of(Topic.TABLE_MATCHED, Topic.MISMATCH_EXPLAINED, Topic.VALIDATION_FAILED),
                batch -> batch.forEach(
                        received -> OutcomeReader.outcomeIn(received.event()).ifPresent(proofs::note)));
    }

    @Bean
    Subscription loadStatusUpdates(LoadStatuses statuses) {
        return Subscription.replayed(
                "load-status",
                Topic.LOAD_STATUS,
                batch -> Received.all(LoadStatusChanged.class, batch).forEach(statuses::note));
    }
}

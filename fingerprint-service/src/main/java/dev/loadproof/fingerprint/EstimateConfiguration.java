package dev.loadproof.fingerprint;

import dev.loadproof.configuration.Config;
import dev.loadproof.configuration.RequestLimits;
import dev.loadproof.fingerprint.estimate.Estimator;
import dev.loadproof.platform.events.EstimateEvents;
import dev.loadproof.platform.events.EventSink;
import dev.loadproof.platform.kafka.Received;
import dev.loadproof.platform.kafka.Subscription;
import dev.loadproof.schemas.Topic;
import dev.loadproof.schemas.events.internal.EstimateRequested;
import dev.loadproof.warehouse.Warehouses;
import java.time.Instant;
import java.util.List;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Binds the estimator to its topic. */
@Configuration(proxyBeanMethods = false)
class EstimateConfiguration {
    @Bean
    Subscription estimating(Config config, Warehouses warehouses, EventSink sink) {
        Estimator estimator = new Estimator(config, warehouses, RequestLimits.of(config));
        return Subscription.shared("estimate", List.of(Topic.ESTIMATE_REQUESTED), batch -> {
            for (EstimateRequested request : Received.all(EstimateRequested.class, batch)) {
                if (Instant.now().isBefore(request.getAnswerBy())) {
                    sink.send(
                            EstimateEvents.of(request.getEstimateId(), estimator.estimate(EstimateEvents.in(request))));
                }
            }
        });
    }
}

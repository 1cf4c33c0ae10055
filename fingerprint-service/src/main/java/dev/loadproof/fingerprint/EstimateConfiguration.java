package dev.loadproof.fingerprint;

import dev.loadproof.configuration.Config;
import dev.loadproof.configuration.RequestLimits;
import dev.loadproof.fingerprint.estimate.Estimator;
import dev.loadproof.platform.events.EventSink;
import dev.loadproof.platform.kafka.Subscription;
import dev.loadproof.platform.work.Received;
import dev.loadproof.schemas.events.internal.EstimateRequested;
import dev.loadproof.warehouse.Warehouses;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Binds the estimator to its topic. */
@Configuration(proxyBeanMethods = false)
class EstimateConfiguration {
    @Bean
    EstimateQueue estimateQueue(Config config, Warehouses warehouses, EventSink sink) {
        return new EstimateQueue(new Estimator(config, warehouses, RequestLimits.of(config)), sink::send);
    }

    @Bean
    Subscription estimating(EstimateQueue queue) {
        return Subscription.shared(
                "estimate",
                batch -> Received.all(EstimateRequested.class, batch).forEach(queue::add));
    }
}

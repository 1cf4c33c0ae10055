package dev.loadproof.report.estimate;

import dev.loadproof.platform.kafka.Subscription;
import dev.loadproof.platform.work.Received;
import dev.loadproof.report.run.RunningLimit;
import dev.loadproof.report.store.Answers;
import dev.loadproof.report.store.Confirmations;
import dev.loadproof.schemas.events.internal.EstimateMade;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** Adds the prepare and execute routes, and hears the estimates that they wait for. */
@Configuration(proxyBeanMethods = false)
@Import({
    EstimateController.class,
    ConfirmedRuns.class,
    Estimates.class,
    Answers.class,
    Confirmations.class,
    RunningLimit.class
})
public class ConfirmedRunsConfiguration {

    @Bean
    Subscription hearingEstimates(Estimates estimates) {
        return Subscription.shared(
                "estimates", batch -> Received.all(EstimateMade.class, batch).forEach(estimates::hear));
    }
}

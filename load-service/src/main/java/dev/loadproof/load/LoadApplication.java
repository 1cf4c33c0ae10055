package dev.loadproof.load;

import dev.loadproof.configuration.Config;
import dev.loadproof.platform.PlatformConfiguration;
import dev.loadproof.platform.Services;
import dev.loadproof.platform.control.Outages;
import dev.loadproof.platform.kafka.Replayed;
import dev.loadproof.platform.kafka.Subscription;
import dev.loadproof.schemas.Topic;
import dev.loadproof.schemas.events.internal.LoadStatusChanged;
import dev.loadproof.warehouse.Warehouses;
import java.time.Duration;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;

/** The load service. */
@SpringBootConfiguration(proxyBeanMethods = false)
@Import({
    PlatformConfiguration.class,
    LoadController.class,
    LoadStatuses.class,
    LoadIntake.class,
    CoveredLoadsController.class,
    LineageConfiguration.class
})
public class LoadApplication {
    public static final int DEFAULT_PORT = 8081;

    private static final Duration LEDGER_LIMIT = Duration.ofMinutes(10);

    /** After this a load that waits for the last one's proof gives up its thread, and is tried again. */
    private static final Duration PROOF_WAIT = Duration.ofSeconds(1);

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
        return new Proofs(warehouses.within(LEDGER_LIMIT, Outages.LOCK_WAIT), config.waitForProof(), PROOF_WAIT);
    }

    @Bean
    Loader loader(Config config, Warehouses warehouses, Proofs proofs) {
        return new Loader(config, warehouses, config.fileRoots(), proofs);
    }

    @Bean
    Subscription loading(LoadIntake intake) {
        return Subscription.shared("load", batch -> batch.forEach(intake::load))
                .placedBy(LoadIntake::placementOf)
                .endingFailuresWith(intake::end);
    }

    @Bean
    Subscription endingProofs(LoadIntake intake) {
        return Subscription.shared("load-proofs", batch -> batch.forEach(intake::noteProof))
                .placedBy(LoadIntake::placementOfOutcome);
    }

    @Bean
    Replayed loadStatusUpdates(LoadStatuses statuses) {
        return new Replayed("load-status", Topic.LOAD_STATUS, event -> statuses.note((LoadStatusChanged) event));
    }
}

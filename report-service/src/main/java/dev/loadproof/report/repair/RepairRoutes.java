package dev.loadproof.report.repair;

import dev.loadproof.platform.kafka.Subscription;
import dev.loadproof.platform.work.Received;
import dev.loadproof.report.store.RepairScripts;
import dev.loadproof.schemas.events.internal.RepairWritten;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** Adds the routes of repairs, and stores the scripts that the fingerprint service writes. */
@Configuration(proxyBeanMethods = false)
@Import({RepairController.class, RepairScripts.class})
public class RepairRoutes {

    @Bean
    Subscription keepingRepairs(RepairScripts scripts) {
        return Subscription.shared(
                "repairs", batch -> Received.all(RepairWritten.class, batch).forEach(scripts::record));
    }
}

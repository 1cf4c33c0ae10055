package dev.loadproof.fingerprint;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.configuration.Config;
import dev.loadproof.configuration.RequestLimits;
import dev.loadproof.fingerprint.repair.RepairScript;
import dev.loadproof.model.Ids;
import dev.loadproof.platform.events.EventSink;
import dev.loadproof.platform.events.RepairEvents;
import dev.loadproof.platform.kafka.Subscription;
import dev.loadproof.platform.work.Placement;
import dev.loadproof.platform.work.Received;
import dev.loadproof.platform.work.WorkQueue;
import dev.loadproof.schemas.events.internal.RepairRequested;
import dev.loadproof.schemas.events.internal.RepairWritten;
import dev.loadproof.warehouse.Warehouses;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Binds the writing of repair scripts to its topics. */
@Configuration(proxyBeanMethods = false)
class RepairConfiguration {
    private static final WorkQueue REPAIRS = new WorkQueue("repair", 2, 1, null);

    @Bean
    Subscription repairing(Config config, Warehouses warehouses, EventSink sink) {
        return Subscription.shared(
                        "repair",
                        batch -> Received.all(RepairRequested.class, batch)
                                .forEach(asked -> answer(asked, config, warehouses, sink)))
                .placedBy(received -> new Placement(REPAIRS, "repair", "", 0, null))
                .endingFailuresWith((received, failure) -> {
                    refuse((RepairRequested) received.event(), failure, sink);
                    return true;
                });
    }

    /** Someone waits for the answer, so an outage of the warehouse is a refusal too. */
    private static void answer(RepairRequested asked, Config config, Warehouses warehouses, EventSink sink) {
        RepairScript script;
        try {
            script = RepairScript.of(RepairEvents.in(asked), config, warehouses, RequestLimits.of(config));
        } catch (LoadproofException e) {
            refuse(asked, e, sink);
            return;
        }
        try (script) {
            String scriptId = Ids.random();
            AtomicInteger parts = new AtomicInteger();
            script.forEachPart(text ->
                    sink.send(new RepairWritten(asked.getRepairId(), scriptId, parts.getAndIncrement(), text, null)));
            sink.send(new RepairWritten(asked.getRepairId(), scriptId, parts.get(), null, null));
        }
    }

    private static void refuse(RepairRequested asked, LoadproofException failure, EventSink sink) {
        sink.send(new RepairWritten(asked.getRepairId(), Ids.random(), 0, null, failure.message()));
    }
}

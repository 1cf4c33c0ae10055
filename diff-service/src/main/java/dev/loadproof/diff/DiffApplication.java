package dev.loadproof.diff;

import dev.loadproof.comparison.batch.Paces;
import dev.loadproof.comparison.diff.Explainer;
import dev.loadproof.configuration.Config;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.platform.PlatformConfiguration;
import dev.loadproof.platform.Services;
import dev.loadproof.platform.control.ControlConfiguration;
import dev.loadproof.platform.control.Outages;
import dev.loadproof.platform.control.StageRunner;
import dev.loadproof.platform.kafka.Subscription;
import dev.loadproof.warehouse.Warehouses;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;

/** The diff service. */
@SpringBootConfiguration(proxyBeanMethods = false)
@Import({PlatformConfiguration.class, ControlConfiguration.class})
public class DiffApplication {
    public static final int DEFAULT_PORT = 8083;

    public static void main(String[] args) {
        Services.main(DiffApplication.class, DEFAULT_PORT, args);
    }

    @Bean
    @ConditionalOnMissingBean
    Warehouses diffWarehouses(Config config) {
        return Warehouses.forReading(config.connections());
    }

    @Bean
    Subscription explaining(Config config, Warehouses warehouses, StageRunner runner) {
        return runner.explaining(
                new Paces(warehouses, config.fingerprint())::of,
                Explainer::isSmall,
                (mismatches, stopped, sink) -> new Explainer(
                                warehouses.within(
                                        mismatches.get(0).spec().options().get(TableOption.TIME_LIMIT),
                                        Outages.LOCK_WAIT),
                                config.fingerprint().oneAtOnce(),
                                null)
                        .explain(mismatches, stopped, sink));
    }
}

package dev.loadproof.load;

import dev.loadproof.config.Config;
import dev.loadproof.platform.PlatformConfiguration;
import dev.loadproof.platform.Services;
import dev.loadproof.platform.kafka.Received;
import dev.loadproof.platform.kafka.Subscription;
import dev.loadproof.schemas.EventSink;
import dev.loadproof.schemas.Topic;
import dev.loadproof.schemas.events.internal.LoadRequested;
import dev.loadproof.schemas.events.internal.LoadStatusChanged;
import dev.loadproof.warehouse.Warehouses;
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
        return Warehouses.forLoading(config);
    }

    @Bean
    Subscription loading(Config config, Warehouses warehouses, EventSink sink) {
        Loader loader = new Loader(warehouses, config.fileRoots());
        return Subscription.shared(
                "load",
                List.of(Topic.LOAD_REQUESTED),
                batch -> Received.all(LoadRequested.class, batch).forEach(request -> loader.load(request, sink)));
    }

    @Bean
    Subscription loadStatusUpdates(LoadStatuses statuses) {
        return Subscription.replayed(
                "load-status",
                Topic.LOAD_STATUS,
                batch -> Received.all(LoadStatusChanged.class, batch).forEach(statuses::note));
    }
}

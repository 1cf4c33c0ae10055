package dev.loadproof.platform;

import dev.loadproof.configuration.Config;
import dev.loadproof.platform.http.AccessFilter;
import dev.loadproof.platform.http.CallerResolver;
import dev.loadproof.platform.http.Problems;
import dev.loadproof.platform.kafka.KafkaConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** What every service imports. */
@Configuration(proxyBeanMethods = false)
@EnableAutoConfiguration
@Import({KafkaConfiguration.class, Problems.class, CallerResolver.class, MetricHelp.class})
public class PlatformConfiguration {

    @Bean
    ConfigWatcher configuration(Config config) {
        return new ConfigWatcher(config);
    }

    @Bean
    AccessFilter accessFilter(Config config) {
        return new AccessFilter(config.http());
    }
}

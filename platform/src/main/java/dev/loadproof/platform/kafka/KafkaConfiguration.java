package dev.loadproof.platform.kafka;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.cloud.stream.binder.BinderFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** The beans that connect every {@link Subscription} in the context to Kafka. */
@Configuration(proxyBeanMethods = false)
@Import({Codec.class, KafkaSink.class, TopicAdmin.class, DeadLetters.class, Bindings.class})
public class KafkaConfiguration {

    /** The binder's own settings. */
    public static Map<String, Object> binderProperties(Cluster cluster) {
        Map<String, Object> properties = new HashMap<>(Map.of(
                "spring.cloud.stream.kafka.binder.brokers", cluster.bootstrapServers(),
                "spring.cloud.stream.kafka.binder.auto-create-topics", "false",
                "spring.cloud.stream.function.autodetect", "false",
                "management.health.binders.enabled", "false"));
        cluster.kafka()
                .properties()
                .forEach((key, value) ->
                        properties.put("spring.cloud.stream.kafka.binder.configuration[" + key + "]", value));
        return properties;
    }

    @Bean
    Pipeline pipeline(
            Cluster cluster,
            ObjectProvider<Coordination> coordinations,
            TopicAdmin admin,
            Codec codec,
            KafkaSink sink,
            Bindings bindings,
            BinderFactory binders,
            List<Subscription> subscriptions,
            MeterRegistry meters) {
        List<Intake> intakes = subscriptions.stream()
                .map(subscription -> new Intake(subscription, codec, sink, meters))
                .toList();
        subscriptions.stream()
                .filter(Subscription::isShared)
                .forEach(stage -> Gauge.builder("loadproof.lag", () -> admin.lagOf(stage))
                        .tag("stage", stage.name())
                        .register(meters));
        return new Pipeline(
                admin,
                codec,
                bindings,
                binders,
                intakes,
                intakes.stream()
                        .filter(intake -> !intake.subscription().isShared())
                        .map(intake -> new Replay(cluster, intake))
                        .toList(),
                coordinations.stream()
                        .map(stage -> new Coordinator(stage, cluster, codec, sink, meters))
                        .toList());
    }
}

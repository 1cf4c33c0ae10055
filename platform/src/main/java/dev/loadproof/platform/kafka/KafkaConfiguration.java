package dev.loadproof.platform.kafka;

import dev.loadproof.configuration.Config;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.cloud.stream.binder.kafka.config.ClientFactoryCustomizer;
import org.springframework.cloud.stream.binding.InputBindingLifecycle;
import org.springframework.cloud.stream.config.ListenerContainerCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.Environment;
import org.springframework.kafka.core.ConsumerFactory;
import org.springframework.kafka.listener.AbstractMessageListenerContainer;

/** The beans that connect every {@link Subscription} in the context to Kafka. */
@Configuration(proxyBeanMethods = false)
@Import({Codec.class, KafkaSink.class, TopicAdmin.class, DeadLetters.class})
public class KafkaConfiguration {

    /** The binder's own settings. */
    public static Map<String, Object> binderProperties(Cluster cluster) {
        Map<String, Object> properties = new HashMap<>(Map.of(
                "spring.cloud.stream.kafka.binder.brokers",
                cluster.bootstrapServers(),
                "spring.cloud.stream.kafka.binder.auto-create-topics",
                "false",
                "spring.cloud.stream.function.autodetect",
                "false",
                "loadproof.prefix",
                cluster.kafka().topicPrefix(),
                "management.health.binders.enabled",
                "false"));
        cluster.kafka()
                .properties()
                .forEach((key, value) ->
                        properties.put("spring.cloud.stream.kafka.binder.configuration[" + key + "]", value));
        properties.putAll(StreamsStage.binderProperties(cluster));
        cluster.kafka().stream().forEach((key, value) -> properties.put("spring.cloud.stream." + key, value));
        return properties;
    }

    @Bean
    static Bindings stageBindings(ConfigurableEnvironment environment) {
        return new Bindings(environment);
    }

    @Bean
    ListenerContainerCustomizer<AbstractMessageListenerContainer<?, ?>> stageContainers(
            ObjectProvider<Pipeline> pipeline, Environment environment) {
        return (container, destination, group) -> pipeline.getObject().intakes().stream()
                .filter(intake -> group.equals(settingOf(intake, "group", environment)))
                .forEach(intake -> Bindings.customize(container, intake));
    }

    /** The binder's listener would keep collecting each consumer's metrics, only for the registry to refuse them. */
    @Bean
    @ConditionalOnBooleanProperty(name = "management.metrics.enable.kafka", havingValue = false)
    ClientFactoryCustomizer withoutClientMetrics() {
        return new ClientFactoryCustomizer() {
            @Override
            public void configure(ConsumerFactory<?, ?> consumers) {
                removeListenersOf(consumers);
            }
        };
    }

    private static <K, V> void removeListenersOf(ConsumerFactory<K, V> consumers) {
        List.copyOf(consumers.getListeners()).forEach(consumers::removeListener);
    }

    private static String settingOf(Intake intake, String setting, Environment environment) {
        return environment.getRequiredProperty("spring.cloud.stream.bindings." + intake.name() + "." + setting);
    }

    @Bean
    Pipeline pipeline(
            Cluster cluster,
            ObjectProvider<StreamsStage> coordinators,
            TopicAdmin admin,
            Codec codec,
            KafkaSink sink,
            InputBindingLifecycle bindings,
            Config config,
            Environment environment,
            ObjectProvider<Replayed> replayed,
            List<Subscription> subscriptions,
            MeterRegistry meters) {
        List<Intake> intakes = subscriptions.stream()
                .map(subscription -> new Intake(subscription, cluster, codec, sink, meters))
                .toList();
        for (Intake intake : intakes) {
            String group = settingOf(intake, "group", environment);
            List<String> topics =
                    List.of(settingOf(intake, "destination", environment).split(",", -1));
            Gauge.builder("loadproof.lag", () -> admin.lagOf(group, topics) + intake.parkedCount())
                    .tag("stage", intake.name())
                    .register(meters);
        }
        return new Pipeline(
                admin,
                codec,
                bindings,
                config.http().tokens().isEmpty(),
                intakes,
                replayed.stream()
                        .map(topic -> new Replay(topic, cluster, codec, sink, meters))
                        .toList(),
                coordinators.stream().toList());
    }
}

package dev.loadproof.platform.kafka;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.AbstractBeanDefinition;
import org.springframework.cloud.stream.binding.Bindable;
import org.springframework.cloud.stream.binding.BindingService;
import org.springframework.cloud.stream.binding.InputBindingLifecycle;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.kafka.listener.AbstractMessageListenerContainer;
import org.springframework.kafka.listener.ContainerProperties;
import org.springframework.kafka.listener.DefaultErrorHandler;
import org.springframework.util.backoff.FixedBackOff;

/** Fits Spring Cloud Stream to the stages: which functions it binds, when it binds them, and without the defaults that lose events. */
final class Bindings implements BeanFactoryPostProcessor {
    private static final String STREAM = "spring.cloud.stream.";

    /** The binder would bind at once, before the topics exist. {@link Pipeline} starts and stops this. */
    static final class Inputs extends InputBindingLifecycle {
        Inputs(BindingService service, Map<String, Bindable> bindables) {
            super(service, bindables);
        }

        @Override
        public boolean isAutoStartup() {
            return false;
        }
    }

    private final ConfigurableEnvironment environment;

    Bindings(ConfigurableEnvironment environment) {
        this.environment = environment;
    }

    /** A service binds those of the declared functions that it has beans for. */
    @Override
    public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {
        Cluster cluster = beans.getBean(Cluster.class);
        List<String> functions = Stream.of(beans.getBeanNamesForType(Consumer.class, false, false))
                .filter(function ->
                        environment.containsProperty(STREAM + "bindings." + bindingOf(function) + ".destination"))
                .toList();
        Map<String, Object> defaults =
                new HashMap<>(Map.of("spring.cloud.function.definition", String.join(";", functions)));
        for (String function : beans.getBeanNamesForType(Subscription.class, false, false)) {
            if (!functions.contains(function)) {
                throw new IllegalStateException("loadproof-platform.properties declares no binding for " + function);
            }
            String binding = bindingOf(function);
            // Beside the Streams binder, the actuator fails on a binding that does not name its own.
            defaults.put(STREAM + "bindings." + binding + ".binder", "kafka");
            Consumers.memberDefaults(cluster, binding).forEach((key, value) -> {
                if (!cluster.kafka().properties().containsKey(key)) {
                    defaults.put(STREAM + "kafka.bindings." + binding + ".consumer.configuration." + key, value);
                }
            });
            // What Delivery, Backlog and the coordinator rely on cannot be tuned.
            environment
                    .getPropertySources()
                    .addFirst(new MapPropertySource(
                            "binding " + binding,
                            Map.of(
                                    STREAM + "bindings." + binding + ".group",
                                    Consumers.groupOf(cluster, binding),
                                    STREAM + "bindings." + binding + ".consumer.batch-mode",
                                    true,
                                    STREAM + "bindings." + binding + ".consumer.multiplex",
                                    true,
                                    STREAM + "bindings." + binding + ".consumer.use-native-decoding",
                                    true,
                                    STREAM + "bindings." + binding + ".consumer.max-attempts",
                                    1,
                                    STREAM + "kafka.bindings." + binding + ".consumer.ack-mode",
                                    "MANUAL")));
        }
        environment.getPropertySources().addLast(new MapPropertySource("bindings", defaults));
        ((AbstractBeanDefinition) beans.getBeanDefinition("inputBindingLifecycle"))
                .setInstanceSupplier(
                        () -> new Inputs(beans.getBean(BindingService.class), beans.getBeansOfType(Bindable.class)));
    }

    private String bindingOf(String function) {
        return environment.getProperty(STREAM + "function.bindings." + function + "-in-0", function + "-in-0");
    }

    static void customize(AbstractMessageListenerContainer<?, ?> container, Intake intake) {
        // The default handler gives up after ten tries and commits past the batch.
        DefaultErrorHandler neverDiscards =
                new DefaultErrorHandler(new FixedBackOff(1000, FixedBackOff.UNLIMITED_ATTEMPTS));
        neverDiscards.setClassifications(Map.of(), true);
        container.setCommonErrorHandler(neverDiscards);
        ContainerProperties properties = container.getContainerProperties();
        properties.setAuthExceptionRetryInterval(Duration.ofSeconds(10));
        properties.setConsumerRebalanceListener(intake);
        // An acknowledgement is committed between polls.
        Duration poll = intake.name().equals(StreamsStage.PLANNING) ? Consumers.PLANNERS_POLL : Consumers.MEMBERS_POLL;
        properties.setPollTimeout(Math.min(properties.getPollTimeout(), poll.toMillis()));
        intake.consumeWith(container);
    }
}

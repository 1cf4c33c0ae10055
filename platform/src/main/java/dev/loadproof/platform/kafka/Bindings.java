package dev.loadproof.platform.kafka;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.common.TopicPartition;
import org.springframework.cloud.stream.binder.Binder;
import org.springframework.cloud.stream.binder.BinderFactory;
import org.springframework.cloud.stream.binder.Binding;
import org.springframework.cloud.stream.binder.ExtendedConsumerProperties;
import org.springframework.cloud.stream.binder.kafka.properties.KafkaConsumerProperties;
import org.springframework.cloud.stream.config.ListenerContainerCustomizer;
import org.springframework.integration.channel.DirectChannel;
import org.springframework.kafka.listener.AbstractMessageListenerContainer;
import org.springframework.kafka.listener.ContainerProperties;
import org.springframework.kafka.listener.DefaultErrorHandler;
import org.springframework.messaging.MessageChannel;
import org.springframework.util.backoff.FixedBackOff;

/** Binds intakes to their topics through Spring Cloud Stream's Kafka binder, without the defaults that lose events. */
final class Bindings implements ListenerContainerCustomizer<AbstractMessageListenerContainer<?, ?>>, AutoCloseable {
    private final Cluster cluster;
    private final Map<String, Intake> intakesByGroup = new ConcurrentHashMap<>();
    private final Map<Intake, Binding<?>> bound = new ConcurrentHashMap<>();

    Bindings(Cluster cluster) {
        this.cluster = cluster;
    }

    @SuppressWarnings("unchecked") // The Kafka binder is the only one on the class path.
    void bind(Intake intake, BinderFactory binders) {
        if (bound.containsKey(intake)) {
            return;
        }
        Subscription subscription = intake.subscription();
        String group = Consumers.groupOf(cluster, subscription.name());
        intakesByGroup.put(group, intake);
        DirectChannel channel = new DirectChannel();
        channel.setBeanName(subscription.name());
        channel.subscribe(intake::accept);
        var binder = (Binder<MessageChannel, ExtendedConsumerProperties<KafkaConsumerProperties>, ?>)
                binders.getBinder(null, MessageChannel.class);
        bound.put(
                intake,
                binder.bindConsumer(
                        subscription.topics().stream().map(cluster::nameOf).collect(joining(",")),
                        group,
                        channel,
                        propertiesOf(subscription)));
    }

    private ExtendedConsumerProperties<KafkaConsumerProperties> propertiesOf(Subscription subscription) {
        Map<String, String> defaults = Consumers.memberDefaults(cluster, subscription.name());
        defaults.putAll(cluster.kafka().properties());
        KafkaConsumerProperties kafka = new KafkaConsumerProperties();
        kafka.setConfiguration(defaults);
        kafka.setAckMode(ContainerProperties.AckMode.MANUAL);
        kafka.setStartOffset(KafkaConsumerProperties.StartOffset.earliest);
        ExtendedConsumerProperties<KafkaConsumerProperties> properties = new ExtendedConsumerProperties<>(kafka);
        properties.populateBindingName(subscription.name());
        properties.setBatchMode(true);
        properties.setMultiplex(true);
        properties.setUseNativeDecoding(true);
        properties.setMaxAttempts(1);
        return properties;
    }

    @Override
    public void configure(AbstractMessageListenerContainer<?, ?> container, String destination, String group) {
        // The default handler gives up after ten tries and commits past the batch.
        DefaultErrorHandler neverDiscards =
                new DefaultErrorHandler(new FixedBackOff(1000, FixedBackOff.UNLIMITED_ATTEMPTS));
        neverDiscards.setClassifications(Map.of(), true);
        container.setCommonErrorHandler(neverDiscards);

        ContainerProperties properties = container.getContainerProperties();
        properties.setAsyncAcks(true);
        // An acknowledgement is noticed between polls, so this bounds the pause between two batches.
        properties.setPollTimeoutWhilePaused(Duration.ofMillis(25));
        properties.setAuthExceptionRetryInterval(Duration.ofSeconds(10));
        properties.setConsumerRebalanceListener(new ConsumerRebalanceListener() {
            @Override
            public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
                requireNonNull(intakesByGroup.get(group)).joined();
            }

            @Override
            public void onPartitionsRevoked(Collection<TopicPartition> partitions) {}
        });
    }

    Optional<String> trouble() {
        return bound.entrySet().stream()
                .filter(binding -> !binding.getValue().isRunning())
                .findFirst()
                .map(binding -> "The consumer of stage "
                        + binding.getKey().subscription().name() + " has stopped. Restart the service.");
    }

    @Override
    public void close() {
        bound.values().forEach(Binding::unbind);
        bound.clear();
    }
}

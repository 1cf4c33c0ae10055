package dev.loadproof.platform.kafka;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.configuration.Config;
import dev.loadproof.configuration.KafkaSettings;
import dev.loadproof.configuration.RegistrySettings;
import dev.loadproof.schemas.Topic;
import java.util.HashMap;
import java.util.Map;

/**
 * The Kafka cluster and schema registry that a service talks to.
 *
 * @param isOwn true for an embedded broker, whose only client is this process
 */
public record Cluster(
        String bootstrapServers, String registryUrl, KafkaSettings kafka, RegistrySettings registry, boolean isOwn) {

    /** The user's own cluster, which the configuration must name. */
    public static Cluster configuredIn(Config config) {
        String servers = config.kafka().bootstrapServers();
        String registry = config.registry().url();
        if (servers == null || registry == null) {
            throw LoadproofException.invalid(
                    "A service on its own needs " + (servers == null ? "kafka.bootstrap-servers" : "registry.url")
                            + " in loadproof.yml. Set it, or run loadproof up, which brings its own broker and registry.");
        }
        return new Cluster(servers, registry, config.kafka(), config.registry(), false);
    }

    public String nameOf(Topic topic) {
        return topic.nameUnder(kafka.topicPrefix());
    }

    String deadLetterTopic() {
        return Topic.deadLettersUnder(kafka.topicPrefix());
    }

    /** The settings of a Kafka client: the given defaults, then the user's. */
    Map<String, Object> clientSettings(Map<String, ?> defaults) {
        Map<String, Object> settings = new HashMap<>(defaults);
        settings.put("bootstrap.servers", bootstrapServers);
        settings.putAll(kafka.properties());
        return settings;
    }
}

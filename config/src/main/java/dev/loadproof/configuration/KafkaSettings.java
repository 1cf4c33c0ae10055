package dev.loadproof.configuration;

import dev.loadproof.config.Setting;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The cluster and how topics are named on it.
 *
 * @param bootstrapServers null when the embedded broker is to be used
 * @param properties passed to every Kafka client
 * @param partitions of each topic that has to be created
 * @param replicationFactor of such a topic; 0 for three, or as many as there are brokers
 * @param stream properties under spring.cloud.stream, without that prefix
 */
public record KafkaSettings(
        @Nullable String bootstrapServers,
        Map<String, String> properties,
        String topicPrefix,
        int partitions,
        int replicationFactor,
        Map<String, String> stream) {

    static KafkaSettings read(Setting kafka) {
        kafka.allowOnly(
                "bootstrap-servers", "properties", "topic-prefix", "partitions", "replication-factor", "stream");
        Setting prefix = kafka.section("topic-prefix");
        if (!prefix.isNull() && !prefix.text().matches("[A-Za-z0-9._-]{1,200}")) {
            throw prefix.mustBe("made of letters, digits, dots, _ and -");
        }
        return new KafkaSettings(
                kafka.find("bootstrap-servers")
                        .map(servers -> String.join(",", servers.texts()))
                        .orElse(null),
                propertiesIn(kafka),
                prefix.isNull() ? "loadproof" : prefix.text(),
                kafka.integerOr("partitions", 1, 1000, 4),
                kafka.integerOr("replication-factor", 1, 100, 0),
                flattened(kafka.section("stream"), ""));
    }

    private static Map<String, String> flattened(Setting section, String prefix) {
        Map<String, String> flat = new LinkedHashMap<>();
        section.members()
                .forEach((key, value) -> flat.putAll(
                        value.plain() instanceof Map<?, ?>
                                ? flattened(value, prefix + key + ".")
                                : Map.of(prefix + key, value.text())));
        return flat;
    }

    static Map<String, String> propertiesIn(Setting section) {
        Map<String, String> properties = new LinkedHashMap<>();
        section.section("properties").members().forEach((key, value) -> properties.put(key, value.text()));
        return properties;
    }

    @Override
    public String toString() {
        return "Kafka at " + bootstrapServers;
    }
}

package dev.loadproof.configuration;

import dev.loadproof.config.Setting;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The schema registry, and the classes that talk to it.
 *
 * @param url null when the embedded registry is to be used
 * @param properties passed to the serializer and the deserializer, credentials included
 */
public record RegistrySettings(
        @Nullable String url,
        Map<String, String> properties,
        @Nullable String serializer,
        @Nullable String deserializer) {

    static RegistrySettings read(Setting registry) {
        registry.allowOnly("url", "user", "password", "properties", "serializer", "deserializer");
        registry.find("url")
                .filter(url -> !url.text().matches("https?://[^@\\s,]+(,\\s*https?://[^@\\s,]+)*"))
                .ifPresent(url -> {
                    throw url.mustBe("one or more http or https URLs, with any credentials under user and password");
                });
        Map<String, String> properties = KafkaSettings.propertiesIn(registry);
        registry.find("user").ifPresent(user -> {
            properties.put("basic.auth.credentials.source", "USER_INFO");
            properties.put(
                    "basic.auth.user.info",
                    user.text() + ":" + registry.required("password").text());
        });
        return new RegistrySettings(
                registry.textOrNull("url"),
                properties,
                registry.textOrNull("serializer"),
                registry.textOrNull("deserializer"));
    }

    @Override
    public String toString() {
        return "the registry at " + url;
    }
}

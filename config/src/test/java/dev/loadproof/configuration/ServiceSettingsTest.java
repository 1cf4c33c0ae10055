package dev.loadproof.configuration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The sections of loadproof.yml that only a server reads. */
class ServiceSettingsTest {
    @TempDir
    Path folder;

    private Config read(String yaml) throws IOException {
        return Config.read(Files.writeString(folder.resolve("loadproof.yml"), yaml), List.of());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            http: {tokens: [{name: a, token: hunter2}, {name: b, token: hunter2}]} | the same secret
            http: {tokens: [{name: a, token: hunter2}, {name: a, token: other}]}   | two tokens are named a
            http: {tokens: [{name: a, token: " "}]}                                | not empty
            alerts: [{type: slack, url: "hooks.example/hunter2"}]                  | an http or https URL
            alerts: [{type: webhook, url: "http://h", authorization: "hunter2é"}]  | Authorization header
            registry: {url: "https://me:hunter2@registry.example"}                 | under user and password
            kafka: {topic-prefix: "my topics"}                                     | letters, digits
            """)
    void refusesAMistakeWithoutQuotingASecret(String yaml, String complaint) {
        assertThatThrownBy(() -> read(yaml))
                .hasMessageContainingAll("line 1", complaint)
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void settingsCanBeLoggedWithoutTheirSecrets() throws IOException {
        Config config = read("""
                http: {tokens: [{name: a, token: hunter2}]}
                alerts: [{type: slack, url: "https://hooks.example/hunter2"}]
                kafka: {properties: {sasl.jaas.config: hunter2}}
                registry: {url: "https://registry.example", user: me, password: hunter2}
                """);
        assertThat(List.of(config.http(), config.alerts(), config.kafka(), config.registry())
                        .toString())
                .doesNotContain("hunter2");
    }

    @ParameterizedTest
    @CsvSource({"0.0.0.0,127.0.0.1", "::,127.0.0.1", "::1,[::1]", "[::1],[::1]", "localhost,localhost"})
    void aServerIsReachedAtAnAddressThatAUrlCanHold(String host, String reached) throws IOException {
        assertThat(read("http: {host: '" + host + "'}").http().localUrl(80)).isEqualTo("http://" + reached + ":80");
    }
}

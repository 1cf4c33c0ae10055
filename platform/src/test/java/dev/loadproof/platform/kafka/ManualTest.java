package dev.loadproof.platform.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.schemas.Topic;
import dev.loadproof.testkit.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.springframework.core.io.support.PropertiesLoaderUtils;

/** An operator who must create topics and grant rights by hand has only the manual to go by. */
class ManualTest {
    private static final String FUNCTIONS = "spring.cloud.stream.function.bindings.";
    private static final List<String> RELEASED_TOPICS = List.of("""
            table-loaded table-matched table-mismatched mismatch-explained validation-failed load-requested load-status
            run-requested plan-requested run-controlled signal coordinator-state comparison-noted run-planned
            comparison-requested estimate-requested estimate-made differences""".split("\\s+"));
    private static final List<String> RELEASED_GROUPS = List.of(
            "load", "load-proofs", "plan", "coordinate", "fingerprint", "diff", "estimate", "estimates", "report");

    private static String section(String page, String title) throws IOException {
        return StringUtils.substringBetween(
                Files.readString(Needs.ROOT.resolve("docs").resolve(page)), "## " + title + "\n", "\n## ");
    }

    private static String quoted(String name) {
        return "`" + name + "`";
    }

    @Test
    void everyTopicIsListedAndANewOneIsInTheUpgradeSteps() throws IOException {
        String cluster = section("operations.md", "Your own cluster");
        String upgrade = section("operations.md", "Upgrading from 0.1.0");
        assertThat(Arrays.asList(Topic.values())).allSatisfy(topic -> {
            String name = topic.nameUnder("").substring(1);
            assertThat(cluster).contains(quoted(name) + (topic.configs().isEmpty() ? "" : " (compacted"));
            assertThat(RELEASED_TOPICS.contains(name) || upgrade.contains(quoted(name)))
                    .as("%s is in the upgrade steps", name)
                    .isTrue();
        });
    }

    @Test
    void everyBindingIsListedAndReadsUnderThePrefix() throws IOException {
        Properties declared = PropertiesLoaderUtils.loadAllProperties("loadproof-platform.properties");
        String stages = section("development.md", "Stages and their bindings");
        String upgrade = section("operations.md", "Upgrading from 0.1.0");
        assertThat(declared.stringPropertyNames())
                .filteredOn(key -> key.startsWith(FUNCTIONS))
                .isNotEmpty()
                .allSatisfy(key -> {
                    String binding = declared.getProperty(key);
                    assertThat(stages)
                            .contains(quoted(StringUtils.substringBetween(key, FUNCTIONS, "-in-0")), quoted(binding));
                    assertThat(RELEASED_GROUPS.contains(binding) || upgrade.contains(quoted(binding)))
                            .as("the group %s is in the upgrade steps", binding)
                            .isTrue();
                    assertThat(declared.getProperty("spring.cloud.stream.bindings." + binding + ".destination")
                                    .split(",", -1))
                            .allMatch(topic -> topic.startsWith("${loadproof.prefix}."));
                });
    }
}

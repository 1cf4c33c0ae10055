package dev.loadproof.platform;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.configuration.Config;
import dev.loadproof.model.option.TableOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConfigWatcherTest {
    private static final String CONNECTION = "connections: {wh: {url: 'jdbc:duckdb:'}}\n";
    private static final String PAIR = "pairs: {%s: {source: '%s:a.t', target: 'wh:b.t'}}\n";

    @TempDir
    Path folder;

    private Config config;
    private ConfigWatcher watcher;

    @BeforeEach
    void start() throws IOException {
        config = Config.read(
                Files.writeString(folder.resolve("loadproof.yml"), CONNECTION + PAIR.formatted("old", "wh")),
                List.of());
        watcher = new ConfigWatcher(config);
    }

    private Map<String, Object> save(String text) throws IOException {
        Files.writeString(config.file().path(), text);
        watcher.look(config.file());
        watcher.look(config.file());
        return watcher.health().getDetails();
    }

    @Test
    void pairsRulesAndAlertsFollowTheFile() throws IOException {
        assertThat(save(CONNECTION + PAIR.formatted("new", "wh")
                        + "max-differences: 7\nalerts: [{type: webhook, url: 'http://127.0.0.1:1/'}]"))
                .isEmpty();
        assertThat(config.pairsByName()).containsOnlyKeys("new");
        assertThat(config.topLevelOptions().get(TableOption.MAX_DIFFERENCES)).isEqualTo(7);
        assertThat(config.alerts()).hasSize(1);
    }

    @Test
    void workThatHasBegunKeepsTheRulesThatItBeganWith() throws IOException {
        Config planning = config.asItStands();
        save(CONNECTION + PAIR.formatted("new", "wh") + "max-differences: 7");
        assertThat(planning.pairsByName()).containsOnlyKeys("old");
        assertThat(planning.topLevelOptions().get(TableOption.MAX_DIFFERENCES)).isNotEqualTo(7);
    }

    @Test
    void aFaultyFileIsRefusedUntilItIsMended() throws IOException {
        for (String faulty :
                List.of("pairs: {", "", CONNECTION + "pears: {}", CONNECTION + PAIR.formatted("new", "unknown"))) {
            assertThat(save(faulty)).as(faulty).containsKey("refused");
            assertThat(config.pairsByName()).containsOnlyKeys("old");
        }
        assertThat(save(CONNECTION + PAIR.formatted("new", "wh"))).isEmpty();
    }

    @Test
    void whatNeedsARestartIsNamedAndTheRestApplied() throws IOException {
        assertThat(save(CONNECTION + PAIR.formatted("new", "wh") + "kafka: {partitions: 9}"))
                .containsEntry("needsRestart", List.of("kafka"));
        assertThat(config.pairsByName()).containsOnlyKeys("new");
        assertThat(config.kafka().partitions()).isEqualTo(4);
    }

    @Test
    void aFileThatIsStillBeingWrittenIsLeftAlone() throws IOException {
        Files.writeString(config.file().path(), CONNECTION);
        watcher.look(config.file());
        assertThat(config.pairsByName()).containsOnlyKeys("old");
    }
}

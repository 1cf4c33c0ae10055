package dev.loadproof.configuration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.option.TableOptions;
import dev.loadproof.model.reference.FileRoots;
import dev.loadproof.model.run.Origin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigTest {
    @TempDir
    Path folder;

    private Config read(String yaml) throws IOException {
        Path file = Files.writeString(folder.resolve("loadproof.yml"), yaml);
        return new Config(YamlFile.read(file, Map.of("SECRET", "pa$s")), List.of());
    }

    @Test
    void mergesOptionsFromTheTopLevelToTheRequest() throws IOException {
        Config config = read("""
                exclude: [_loaded]
                max-differences: 5
                connections:
                  wh: {url: "jdbc:duckdb:", password: "${SECRET}"}
                pairs:
                  twins:
                    source: wh:a.*
                    target: wh:b.*
                    exclude-tables: [tmp_*]
                    key: [id]
                    tables:
                      Orders: {key: [], exclude: [no]}
                """);
        Pair pair = config.pairFor(new Origin.Asked("twins", null, null, Map.of("maxDifferences", 7), null));
        TableOptions orders = pair.optionsFor(List.of("ORDERS"));

        assertThat(config.connection("wh").password()).isEqualTo("pa$s");
        assertThat(pair.excludes("TMP_1")).isTrue();
        assertThat(orders.get(TableOption.KEY)).contains(List.of());
        assertThat(orders.get(TableOption.EXCLUDE)).containsExactly("_loaded", "no");
        assertThat(orders.own(TableOption.EXCLUDE)).containsExactly("no");
        assertThat(orders.get(TableOption.MAX_DIFFERENCES)).isEqualTo(7);
        assertThat(pair.optionsFor(List.of("other")).get(TableOption.KEY)).contains(List.of("id"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            conections: {}                                        | line 1: unknown key "conections". The nearest is "connections".
            pairs:~  p:~    source: a.csv~    target: b.csv~    exlude: [x] | line 5: unknown key "exlude". The nearest is "exclude".
            pairs:~  p: {source: a.csv}                           | line 2: p needs "target".
            pairs:~  p: {source: "wh:a.*", target: b.csv}         | line 2: Cannot compare wh:a.* with b.csv
            store: {url: "${MISSING}"}                            | line 1: the environment variable MISSING is not set
            key: [a]~key: [b]                                     | line 2: "key" is given twice
            max-differences: many                                 | line 1: "max-differences" must be a whole number
            connections: [wh]                                     | line 1: "connections" must be a mapping""")
    void namesTheLineOfAMistake(String yaml, String complaint) {
        assertThatThrownBy(() -> read(yaml.replace('~', '\n')))
                .isInstanceOf(LoadproofException.class)
                .hasMessageContaining(complaint);
    }

    @Test
    void doesNotQuoteABrokenLineWhichMayHoldAPassword() {
        assertThatThrownBy(() -> read("store: {password: hunter2: x: ["))
                .hasMessageContaining("line 1 is not valid YAML")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void keepsRequestsUnderTheRoots() throws IOException {
        Path root = Files.createDirectory(folder.resolve("root"));
        Files.createSymbolicLink(root.resolve("link"), folder);
        FileRoots roots = FileRoots.of(List.of(root.toString()));

        roots.check(root.resolve("new/*.csv"));
        for (String outside : List.of("../x.csv", "link/x.csv", "absent/../../x.csv", "../root2/x.csv")) {
            assertThatThrownBy(() -> roots.check(root.resolve(outside))).hasMessageContaining("load.roots");
        }
    }
}

package dev.loadproof.model.option;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TableOptionsTest {
    private static final TableOptions CONFIGURED = TableOptions.of(Map.of("exclude", "a", "timezone", "Europe/Oslo"));

    @Test
    void recordsTheOptionsByWhichARequestNarrowsTheProof() {
        TableOptions requested = TableOptions.of(Map.of(
                "exclude",
                "b",
                "timezone",
                "Europe/Oslo",
                "key",
                "id",
                "accept",
                Map.of("column", "v", "within", "1")));

        assertThat(CONFIGURED.recorded()).isEqualTo(Map.of("timezone", "Europe/Oslo"));
        assertThat(CONFIGURED.then(requested.asRequested()).recorded())
                .isEqualTo(Map.of("timezone", "Europe/Oslo", "requested", "exclude, accept"));
    }

    @Test
    void findsTheSqlOfEveryOptionThatHoldsSome() {
        TableOptions options = TableOptions.of(Map.of(
                "where",
                Map.of("source", "1", "target", "2"),
                "source-where",
                "3",
                "target-where",
                "4",
                "select",
                "SELECT 5",
                "normalize",
                Map.of("column", "v", "source", "6"),
                "metrics",
                Map.of("name", "m", "sql", "7"),
                "partition-by",
                "8"));

        assertThat(options.sql())
                .extracting(UserSql::text)
                .containsExactly("1", "2", "3", "4", "SELECT 5", "6", "7", "8");
        assertThat(options.sql())
                .filteredOn(UserSql::isQuery)
                .extracting(UserSql::option)
                .containsExactly("select");
    }

    @Test
    void anOptionAtItsDefaultHasNoTrait() {
        assertThat(TableOptions.of(Map.of("show-sql", false, "strict-key", true))
                        .setWith(OptionTrait.OWN_SCAN))
                .containsExactly(TableOption.STRICT_KEY);
    }

    @Test
    void theManualListsEveryOption() throws IOException {
        Path docs = Path.of(System.getProperty("loadproof.root"), "docs");
        String manual =
                Files.readString(docs.resolve("comparing.md")) + Files.readString(docs.resolve("continuous.md"));

        assertThat(TableOption.all()).allSatisfy(option -> assertThat(manual).contains("`" + option.key()));
    }
}

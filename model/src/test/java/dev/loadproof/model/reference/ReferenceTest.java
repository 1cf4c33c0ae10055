package dev.loadproof.model.reference;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadproof.config.Names;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReferenceTest {

    @Test
    void tellsTablesFromFiles() {
        assertThat(Reference.parse("wh:prod.sales.orders"))
                .isEqualTo(new TableReference("wh", "prod", "sales", "orders", false));
        assertThat(Reference.parse("wh:sales.ord*")).isEqualTo(new TableReference("wh", null, "sales", "ord*", true));
        assertThat(Reference.parse("wh:\"a.b\".\"say \"\"hi\"\"*\""))
                .isEqualTo(new TableReference("wh", null, "a.b", "say \"hi\"*", false));
        for (String file : List.of("orders.csv", "exports/*.parquet", "C:\\data\\a.csv", "./a:b.csv")) {
            assertThat(Reference.parse(file)).isEqualTo(new FileReference(List.of(file)));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain", "with space", "a.b", "q\"q", "star*", "at@home", "/slash", "what?", "colon:s"})
    void printsANameSoThatItParsesBack(String name) {
        TableReference table = new TableReference("wh", null, name, name, false);
        assertThat(Reference.parse(table.toString())).isEqualTo(table);
    }

    @ParameterizedTest
    @ValueSource(strings = {"wh:", "wh:a..b", "wh:a.", "wh:a.b.c.d", "wh:*.t", "wh:a.\"b"})
    void refusesAMalformedName(String text) {
        assertThatThrownBy(() -> Reference.parse(text)).hasMessageContaining("does not name a table");
    }

    @Test
    void prefersTheExactSpellingAndDoesNotGuess() {
        Names<String> names = Names.of(List.of("ID", "Id", "Title"));
        assertThat(names.find("Id")).contains("Id");
        assertThat(names.find("TITLE")).contains("Title");
        assertThatThrownBy(() -> names.find("id")).hasMessageContaining("could be ID or Id");
        assertThat(Names.pairUp(List.of("a", "A", "b", "c"), List.of("A", "B", "cc")))
                .isEqualTo(Map.of("A", "A", "b", "B"));
    }
}

package dev.loadproof.fingerprint.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.config.Setting;
import dev.loadproof.configuration.Config;
import dev.loadproof.configuration.Pair;
import dev.loadproof.model.outcome.Disclosure;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.model.run.Origin;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PrivacyTest {
    private static final Config CONFIG = new Config(
            Setting.of(
                    "",
                    "",
                    Map.of(
                            "connections",
                            Map.of("wh", Map.of("url", "jdbc:duckdb:")),
                            "pairs",
                            Map.of(
                                    "people",
                                    Map.of(
                                            "source",
                                            "wh:a.people",
                                            "target",
                                            "wh:b.people",
                                            "mask",
                                            "ssn",
                                            "rename",
                                            Map.of("ssn", "tax_id")),
                                    "vault",
                                    Map.of("source", "wh:a.vault", "target", "wh:b.vault", "max-differences", 0)))),
            List.of());

    /** A request that names the table beside one that no pair covers. */
    private static Disclosure of(String table, Map<String, Object> options) {
        Pair pair = CONFIG.pairFor(new Origin.Asked(null, "wh:c.copy", table, options, null));
        List<TableReference> tables = List.of((TableReference) pair.source(), (TableReference) pair.target());
        return Disclosure.of(
                new Privacy(CONFIG, covering -> List.of()).enforcedOn(pair.optionsFor(List.of()), pair, tables));
    }

    @Test
    void aPairsMasksHoldInEveryComparisonOfItsTables() {
        Disclosure disclosure = of("wh:B.People", Map.of("where", "id > 1"));

        assertThat(Stream.of("id", "ssn", "tax_id").filter(disclosure::shows)).containsExactly("id");
        assertThat(of("wh:b.other", Map.of()).hidesAnything()).isFalse();
    }

    @Test
    void noRequestRaisesALimitOfZero() {
        assertThat(of("wh:a.vault", Map.of("max-differences", 10)).shows("id")).isFalse();
    }

    @Test
    void aRequestThatCouldDisguiseAMaskedColumnShowsNoValue() {
        Map<String, Object> disguises = Map.of(
                "select",
                "id",
                "rename",
                Map.of("v", "w"),
                "partition-by",
                "v",
                "normalize",
                Map.of("column", "v", "sql", "{}"),
                "metrics",
                Map.of("name", "m", "sql", "max(v)"));

        assertThat(disguises).allSatisfy((option, value) -> {
            assertThat(of("wh:a.people", Map.of(option, value)).shows("id")).isFalse();
            assertThat(of("wh:b.other", Map.of(option, value)).shows("id")).isTrue();
        });
        assertThat(of("wh:b.other", Map.of("select", "SELECT * FROM a.people")).shows("id"))
                .isFalse();
    }
}

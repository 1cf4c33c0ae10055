package dev.loadproof.report.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadproof.model.Ids;
import dev.loadproof.model.reference.Database;
import dev.loadproof.schemas.Verdict;
import dev.loadproof.testkit.TestPostgres;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RunIndexTest {
    private static final Instant END = Instant.parse("2026-03-08T12:00:00Z");

    @TempDir
    Path folder;

    private static RunIndex.Query words(String... words) {
        return new RunIndex.Query(List.of(words), null, null, null);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void findsARunBehindNightsOfLoads(boolean onSqlite) {
        String url = onSqlite ? "jdbc:sqlite:" + folder.resolve("report.db") : TestPostgres.newDatabase();
        try (Store store = Store.open(new Database("store", url, null, null))) {
            new Nights(store, 12, 8).recordUntil(END);
            RunIndex index = new RunIndex(store);
            List<String> all = index.find(words(), null, 1000);

            assertThat(all).hasSize(12 * 8 + 2).startsWith("sweep-7");
            assertThat(index.find(words(), all.get(39), 40)).isEqualTo(all.subList(40, 80));
            assertThat(index.find(new RunIndex.Query(List.of(), RunIndex.Kind.COMPARISON, null, null), null, 10))
                    .containsExactly("sweep-7", "sweep-0");
            assertThat(index.find(new RunIndex.Query(List.of("TWINS"), null, null, END.minusSeconds(86_400)), null, 10))
                    .containsExactly("sweep-0");
            assertThat(index.find(new RunIndex.Query(List.of(), RunIndex.Kind.LOAD, Verdict.MISMATCH, null), null, 10))
                    .hasSize(3 + 2 + 1);
            assertThat(index.find(words("b.t11", "night-3"), null, 10))
                    .containsExactly(Ids.runOfLoad("load-3-11", "wh:b.t11"));
            assertThat(index.find(words("load-3-11"), null, 10)).hasSize(1);
            assertThat(index.find(words("t_1"), null, 10)).isEmpty();
            assertThatThrownBy(() -> index.find(words(), "gone", 10)).hasMessageContaining("There is no run gone");
        }
    }
}

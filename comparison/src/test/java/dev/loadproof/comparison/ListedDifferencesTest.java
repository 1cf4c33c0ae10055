package dev.loadproof.comparison;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.model.outcome.CellValues;
import dev.loadproof.model.outcome.UsedKey;
import dev.loadproof.testkit.Databases;
import dev.loadproof.testkit.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which differing rows a result lists, and what it says of its key. */
class ListedDifferencesTest {
    @TempDir
    Path folder;

    private Rig rigWith(String... statements) {
        String url = TestDatabase.DUCKDB.newDatabase(folder);
        Databases.execute(url, statements);
        return new Rig(Map.of("wh", url));
    }

    private static String sortOf(CellValues.Row row) {
        return row.change() == CellValues.Change.CHANGED
                ? row.source().keySet().toString()
                : row.change().name();
    }

    @Test
    void listsSomeOfEveryKindAndColumnWithinTheLimit() {
        Rig rig = rigWith(
                "CREATE TABLE a AS SELECT n AS id, n AS common, n AS rare FROM range(1000, 4002) r(n)",
                "CREATE TABLE b AS SELECT id, common + (id < 3999)::INT AS common, rare + (id = 3999)::INT AS rare FROM a WHERE id <> 4001",
                "INSERT INTO b VALUES (9001, 0, 0), (9002, 0, 0)");

        assertThat(rig.compare("wh:a", "wh:b", "{key: id}").differences().stream()
                        .collect(Collectors.groupingBy(ListedDifferencesTest::sortOf, Collectors.counting())))
                .isEqualTo(Map.of("[common]", 996L, "[rare]", 1L, "REMOVED", 1L, "ADDED", 2L));
        assertThat(rig.compare("wh:a", "wh:b", "{key: id, max-differences: 4}").differences())
                .extracting(ListedDifferencesTest::sortOf)
                .containsExactly("[common]", "[rare]", "REMOVED", "ADDED");
        assertThat(rig.compare("wh:a", "wh:b", "{key: id, max-differences: 1}").differences())
                .extracting(row -> row.key().get("id"))
                .containsExactly("1000");
    }

    @Test
    void warnsOfAKeyThatDifferentRowsShareButNotOfCopies() {
        Rig rig = rigWith(
                "CREATE TABLE a AS SELECT n AS id, n // 2 AS day, n AS v FROM range(10) r(n)",
                "CREATE TABLE changed AS SELECT id, day, v + (id = 3)::INT AS v FROM a",
                "CREATE TABLE doubled AS FROM a UNION ALL FROM a");

        assertThat(rig.compare("wh:a", "wh:changed", "{key: day}")
                        .outcome()
                        .details()
                        .warnings())
                .containsExactly(UsedKey.warningOfRepeats(List.of("day")));
        assertThat(rig.compare("wh:a", "wh:changed", "{key: id}")
                        .outcome()
                        .details()
                        .warnings())
                .isEmpty();
        assertThat(rig.compare("wh:a", "wh:doubled", "{key: id}")
                        .outcome()
                        .details()
                        .warnings())
                .isEmpty();
    }
}

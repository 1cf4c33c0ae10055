package dev.loadproof.comparison;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.testkit.TestDatabase;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DuckDbDialectTest extends DialectContract {
    @Override
    TestDatabase engine() {
        return TestDatabase.DUCKDB;
    }

    @Test
    void aTimeLimitStopsTheQuery() {
        sql(
                "CREATE TABLE a AS SELECT 1 AS id",
                "CREATE OR REPLACE VIEW endless AS SELECT count(*) AS id FROM range(100000000000000) r WHERE hash(r.range) = 1");
        assertThat(rig.compare("wh:a", "wh:endless", "{time-limit: 300ms}").error())
                .contains("time limit");
    }

    @Test
    void tablesHashedInOneStatementKeepTheirOwnVerdicts() {
        sql("CREATE SCHEMA s", "CREATE SCHEMA t");
        Map<String, String> expected = new HashMap<>();
        for (String line : List.of(
                "empty | VARCHAR | | | MATCH",
                "emptied | VARCHAR | ('a') | | MISMATCH",
                "filled | VARCHAR | | (NULL) | MISMATCH",
                "nulled | VARCHAR | ('') | (NULL) | MISMATCH",
                "plain | VARCHAR | ('a'), ('B') | ('B'), ('a') | MATCH",
                "cased | VARCHAR | ('a') | ('A') | MISMATCH",
                "nocase | VARCHAR COLLATE NOCASE | ('a') | ('A') | MISMATCH",
                "noaccent | VARCHAR COLLATE NOACCENT | ('e') | ('é') | MISMATCH",
                "collated | VARCHAR COLLATE NOCASE | ('a') | ('a') | MATCH",
                "numbers | BIGINT | (9007199254740993) | (9007199254740992) | MISMATCH",
                "floats | DOUBLE | (0.5) | (0.5) | MATCH")) {
            String[] parts = line.split(" ?\\| ?", -1);
            for (int side = 0; side < 2; side++) {
                String table = (side == 0 ? "s." : "t.") + parts[0];
                sql("CREATE TABLE " + table + " (v " + parts[1] + ")");
                if (!parts[2 + side].isEmpty()) {
                    sql("INSERT INTO " + table + " VALUES " + parts[2 + side]);
                }
            }
            expected.put(parts[0], parts[4]);
        }
        assertThat(rig.sweep("wh:s.*", "wh:t.*", table -> ""))
                .hasSize(expected.size())
                .allSatisfy(result -> {
                    assertThat(result.verdict()).as(result.table()).isEqualTo(expected.get(result.table()));
                    assertThat(result.neededTheDiff()).as(result.table()).isEqualTo(!result.isMatch());
                });
    }
}

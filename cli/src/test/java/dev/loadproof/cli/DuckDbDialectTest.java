package dev.loadproof.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class DuckDbDialectTest extends DialectContract {
    @Override
    Engine engine() {
        return Engine.DUCKDB;
    }

    @Test
    void aTimeLimitStopsTheQuery() {
        sql(
                "CREATE TABLE a AS SELECT 1 AS id",
                "CREATE OR REPLACE VIEW endless AS SELECT count(*) AS id FROM range(100000000000000) r WHERE hash(r.range) = 1");
        assertThat(rig.compare("wh:a", "wh:endless", "{time-limit: 300ms}").error())
                .contains("time limit");
    }
}

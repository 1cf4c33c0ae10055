package dev.loadproof.cli;

import dev.loadproof.testkit.TestDatabase;

class DuckDbLawsTest extends DamageLaw {
    @Override
    TestDatabase engine() {
        return TestDatabase.DUCKDB;
    }
}

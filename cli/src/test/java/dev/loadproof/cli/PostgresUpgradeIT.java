package dev.loadproof.cli;

import dev.loadproof.testkit.TestPostgres;
import java.nio.file.Path;

/** The ledger and the report store are in PostgreSQL. */
class PostgresUpgradeIT extends UpgradeContract {
    @Override
    String newWarehouse(Path folder) {
        return TestPostgres.newDatabase();
    }

    @Override
    String newStore() {
        return "store: {url: \"" + TestPostgres.newDatabase() + "\"}";
    }

    @Override
    String slowQuery() {
        return "SELECT 1 AS id FROM pg_sleep(600)";
    }
}

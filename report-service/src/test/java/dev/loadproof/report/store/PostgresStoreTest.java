package dev.loadproof.report.store;

import dev.loadproof.model.reference.Database;
import dev.loadproof.testkit.TestPostgres;

class PostgresStoreTest extends StateContract {
    @Override
    Database emptyDatabase() {
        return new Database("store", TestPostgres.newDatabase(), null, null);
    }
}

package dev.loadproof.cli;

import dev.loadproof.config.Database;

class PostgresStoreTest extends StoreContract {
    @Override
    Database emptyDatabase() {
        return new Database("store", TestPostgres.newDatabase(), null, null);
    }
}

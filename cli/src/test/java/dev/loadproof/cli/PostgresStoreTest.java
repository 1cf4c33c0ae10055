package dev.loadproof.cli;

import dev.loadproof.model.reference.Database;

class PostgresStoreTest extends StoreContract {
    @Override
    Database emptyDatabase() {
        return new Database("store", TestPostgres.newDatabase(), null, null);
    }
}

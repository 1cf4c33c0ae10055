package dev.loadproof.cli;

import dev.loadproof.config.Database;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

class SqliteStoreTest extends StoreContract {
    @TempDir
    Path folder;

    @Override
    Database emptyDatabase() {
        return new Database("store", "jdbc:sqlite:" + folder.resolve("report.db"), null, null);
    }
}

package dev.loadproof.report.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadproof.model.reference.Database;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqliteStoreTest extends StateContract {
    @TempDir
    Path folder;

    @Override
    Database emptyDatabase() {
        return new Database("store", "jdbc:sqlite:" + folder.resolve("report.db"), null, null);
    }

    @Test
    void writesAgainAfterAnotherProgramHasHeldTheLock() throws SQLException {
        String url = emptyDatabase().url();
        try (Store store = Store.open(new Database("store", url + "?busy_timeout=20", null, null));
                Connection other = DriverManager.getConnection(url);
                Statement statement = other.createStatement()) {
            statement.execute("BEGIN IMMEDIATE");
            assertThatThrownBy(() -> store.write(Feed::nextPosition)).hasMessageContaining("cannot be written");
            statement.execute("ROLLBACK");
            store.write(sql -> assertThat(Feed.nextPosition(sql)).isEqualTo(1));
            store.write(sql -> assertThat(Feed.nextPosition(sql)).isEqualTo(2));
        }
    }
}

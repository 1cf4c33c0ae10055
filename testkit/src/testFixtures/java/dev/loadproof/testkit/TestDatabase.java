package dev.loadproof.testkit;

import java.nio.file.Path;
import java.util.List;

/** A real database that tests can create tables in. */
public interface TestDatabase {
    TestDatabase DUCKDB = new TestDatabase() {
        @Override
        public String name() {
            return "duckdb";
        }

        @Override
        public String newDatabase(Path folder) {
            return "jdbc:duckdb:" + folder.resolve("db" + System.nanoTime() + ".duckdb");
        }
    };
    TestDatabase POSTGRES = new TestDatabase() {
        @Override
        public String name() {
            return "postgresql";
        }

        @Override
        public String newDatabase(Path folder) {
            return TestPostgres.newDatabase();
        }
    };

    String name();
    /** The JDBC URL of a new and empty database. */
    String newDatabase(Path folder);
    /** Takes SQL that both PostgreSQL and DuckDB accept. */
    default void execute(String url, String... statements) {
        Databases.execute(url, statements);
    }
    /** Whether the engine has the types that a list of columns names. */
    default boolean hasTypes(String columns) {
        return true;
    }

    /** The first column of the query's rows, as text. */
    default List<String> query(String url, String sql) {
        return Databases.query(url, sql);
    }
}

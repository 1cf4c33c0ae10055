package dev.loadproof.config;

import org.jspecify.annotations.Nullable;

/** How to reach a database. The URL may hold a password too, so neither is ever printed. */
public record Database(
        String name,
        String url,
        @Nullable String user,
        @Nullable String password) {

    public Database {
        if (!name.matches(TableReference.CONNECTION_NAME)) {
            throw LoadproofException.invalid(
                    "\"" + name + "\" cannot name a connection. Use letters, digits, _ and -, starting with a letter.");
        }
        if (!url.startsWith("jdbc:")) {
            throw LoadproofException.invalid(
                    "The URL of " + name + " does not start with jdbc:. Write it as in jdbc:duckdb:warehouse.duckdb.");
        }
    }

    static Database read(String name, Setting database) {
        database.allowOnly("url", "user", "password");
        return database.required("url")
                .parsedBy(url -> new Database(name, url, database.textOrNull("user"), database.textOrNull("password")));
    }

    @Override
    public String toString() {
        return name;
    }
}

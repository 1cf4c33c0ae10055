package dev.loadproof.model.reference;

import static java.util.Objects.requireNonNullElse;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.config.Setting;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How to reach a database. The URL and the settings may hold secrets, so none of them is ever printed.
 *
 * @param maxConnections how many connections one process may hold at once
 * @param settings those of Snowflake, by their keys in loadproof.yml
 */
public record Database(
        String name,
        String url,
        @Nullable String user,
        @Nullable String password,
        int maxConnections,
        Map<String, String> settings) {

    /** Alone, it stands for the account that the settings or the environment name. */
    public static final String SNOWFLAKE_URL = "jdbc:snowflake:";

    private static final int DEFAULT_MAX_CONNECTIONS = 8;
    private static final List<String> COMMON_KEYS = List.of("type", "url", "user", "password", "max-connections");
    private static final List<String> SNOWFLAKE_KEYS = List.of(
            "account",
            "database",
            "schema",
            "role",
            "warehouse",
            "authenticator",
            "token",
            "private-key-file",
            "private-key-password",
            "governance-database",
            "governance-schema");

    private enum Type {
        SNOWFLAKE
    }

    public Database {
        if (!name.matches(TableReference.CONNECTION_NAME)) {
            throw LoadproofException.invalid(
                    "\"" + name + "\" cannot name a connection. Use letters, digits, _ and -, starting with a letter.");
        }
        if (!url.startsWith("jdbc:")) {
            throw LoadproofException.invalid(
                    "The URL of " + name + " does not start with jdbc:. Write it as in jdbc:duckdb:warehouse.duckdb.");
        }
        settings = Map.copyOf(settings);
    }

    public Database(String name, String url, @Nullable String user, @Nullable String password) {
        this(name, url, user, password, DEFAULT_MAX_CONNECTIONS, Map.of());
    }

    public static Database read(String name, Setting database) {
        boolean typed =
                database.find("type").map(type -> type.choice(Type.class)).isPresent();
        boolean snowflake = typed
                || database.find("url")
                        .filter(url -> url.text().startsWith(SNOWFLAKE_URL))
                        .isPresent();
        database.allowOnly(
                snowflake
                        ? Stream.concat(COMMON_KEYS.stream(), SNOWFLAKE_KEYS.stream())
                                .toList()
                        : COMMON_KEYS);
        Setting url = typed ? database.find("url").orElse(database.required("type")) : database.required("url");
        String address = requireNonNullElse(database.textOrNull("url"), SNOWFLAKE_URL);
        if (typed && !address.startsWith(SNOWFLAKE_URL)) {
            throw url.mustBe("left out, or start with " + SNOWFLAKE_URL + "//");
        }
        Map<String, String> settings = new HashMap<>();
        SNOWFLAKE_KEYS.forEach(key -> database.find(key).ifPresent(value -> settings.put(key, value.text())));
        int most = database.find("max-connections")
                .map(setting -> setting.integer(2, 1000))
                .orElse(DEFAULT_MAX_CONNECTIONS);
        String user = database.textOrNull("user");
        String password = database.textOrNull("password");
        return url.parsedBy(text -> new Database(name, address, user, password, most, settings));
    }

    public static Database named(String name, Collection<Database> connections) {
        Names<Database> known = new Names<>(connections, Database::name);
        return known.find(name)
                .orElseThrow(() -> LoadproofException.invalid("There is no connection \"" + name + "\"."
                        + known.suggestionFor(name)
                        + " Add it under connections in loadproof.yml, or pass --connection " + name + "=JDBC_URL."));
    }

    /** The same database, used in another role. */
    public Database withRole(String role) {
        Map<String, String> changed = new HashMap<>(settings);
        changed.put("role", role);
        return new Database(name, url, user, password, maxConnections, changed);
    }

    public @Nullable String role() {
        return settings.get("role");
    }

    @Override
    public String toString() {
        return name;
    }
}

package dev.loadproof.model.reference;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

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
 * @param settings the engine's own, by their keys in loadproof.yml
 */
public record Database(
        String name,
        String url,
        @Nullable String user,
        @Nullable String password,
        int maxConnections,
        Map<String, String> settings) {

    public static final String LINEAGE_NAMESPACES = "lineage-namespaces";

    private static final int DEFAULT_MAX_CONNECTIONS = 8;
    private static final List<String> COMMON_KEYS =
            List.of("type", "url", "user", "password", "max-connections", LINEAGE_NAMESPACES);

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
        String type = database.textOrNull("type");
        String prefix = type == null ? "" : "jdbc:" + Names.fold(type) + ":";

        String address = requireNonNullElse(database.textOrNull("url"), prefix);
        if (!DatabaseType.INSTALLED.isEmpty()) {
            if (type != null && ownKeysOf(prefix).isEmpty()) {
                throw database.section("type")
                        .mustBe(DatabaseType.INSTALLED.stream()
                                .filter(known -> !known.settingKeys().isEmpty())
                                .map(known -> known.urlPrefix().split(":", -1)[1])
                                .collect(joining(", ", "one of ", ", or left out")));
            }
            database.allowOnly(Stream.concat(COMMON_KEYS.stream(), ownKeysOf(type == null ? address : prefix).stream())
                    .toList());
        }
        Setting url =
                type == null ? database.required("url") : database.find("url").orElse(database.section("type"));
        if (!address.startsWith(prefix)) {
            throw url.mustBe("left out, or start with " + prefix + "//");
        }
        Map<String, String> settings = new HashMap<>();
        database.members().keySet().stream()
                .filter(key -> !COMMON_KEYS.contains(key))
                .forEach(key -> database.find(key).ifPresent(value -> settings.put(key, value.text())));
        int most = database.find("max-connections")
                .map(setting -> setting.integer(2, 1000))
                .orElse(DEFAULT_MAX_CONNECTIONS);
        String user = database.textOrNull("user");
        String password = database.textOrNull("password");
        return url.parsedBy(text -> new Database(name, address, user, password, most, settings));
    }

    private static List<String> ownKeysOf(String url) {
        return DatabaseType.of(url).map(DatabaseType::settingKeys).orElse(List.of());
    }

    public static Database named(String name, Collection<Database> connections) {
        Names<Database> known = new Names<>(connections, Database::name);
        return known.find(name)
                .orElseThrow(() -> LoadproofException.invalid("There is no connection \"" + name + "\"."
                        + known.suggestionFor(name)
                        + " Add it under connections in loadproof.yml, or pass --connection " + name + "=JDBC_URL."));
    }

    /** The same database, used in another role if its engine has roles for sessions. */
    public Database withRole(@Nullable String role) {
        if (role == null || !ownKeysOf(url).contains("role")) {
            return this;
        }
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

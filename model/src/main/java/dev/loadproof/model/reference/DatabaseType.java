package dev.loadproof.model.reference;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;

/** What loadproof.yml may say about one kind of database. Each engine lists its own in META-INF/services. */
public interface DatabaseType {
    /** Empty in a service that connects to no warehouse. */
    List<DatabaseType> INSTALLED = ServiceLoader.load(DatabaseType.class, DatabaseType.class.getClassLoader()).stream()
            .map(ServiceLoader.Provider::get)
            .toList();

    /** The type with the longest prefix that the URL has. */
    static Optional<DatabaseType> of(String url) {
        return INSTALLED.stream()
                .filter(type -> url.startsWith(type.urlPrefix()))
                .max(Comparator.comparing(DatabaseType::urlPrefix));
    }

    String urlPrefix();

    /** Its own keys under a connection. With those, {@code type: name} can stand for the URL {@code jdbc:name:}. */
    default List<String> settingKeys() {
        return List.of();
    }

    default Address addressOf(Database connection) {
        return Address.inUrl(connection.url());
    }
}

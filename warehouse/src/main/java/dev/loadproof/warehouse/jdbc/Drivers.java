package dev.loadproof.warehouse.jdbc;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.reference.Database;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.commons.lang3.function.Failable;

/** Finds a driver: among the jars in a folder named drivers, or else among those that Loadproof brings. */
final class Drivers {
    private static final Map<List<File>, ClassLoader> LOADERS = new ConcurrentHashMap<>();

    private Drivers() {}

    static Driver of(Database database) {
        ClassLoader loader = LOADERS.computeIfAbsent(jars(), Drivers::loaderOf);
        for (Iterator<Driver> drivers = ServiceLoader.load(Driver.class, loader).iterator(); ; ) {
            try {
                if (!drivers.hasNext()) {
                    break;
                }
                Driver driver = drivers.next();
                if (driver.acceptsURL(database.url())) {
                    return driver;
                }
            } catch (ServiceConfigurationError | SQLException unusable) {
                // A jar for another database that lacks a dependency is no reason to give up on this one.
            }
        }
        throw LoadproofException.invalid(
                "No JDBC driver accepts the URL of connection " + database.name()
                        + ". Check the URL, or put the driver's jar into a folder named drivers, in the working directory or beside the loadproof command.");
    }

    private static List<File> jars() {
        return Stream.of("drivers", System.getProperty("loadproof.home", ".") + "/drivers")
                .map(folder -> new File(folder).getAbsoluteFile().listFiles((parent, name) -> name.endsWith(".jar")))
                .filter(Objects::nonNull)
                .flatMap(Stream::of)
                .sorted()
                .toList();
    }

    private static ClassLoader loaderOf(List<File> jars) {
        URL[] urls = jars.stream()
                .map(Failable.asFunction((File jar) -> jar.toURI().toURL()))
                .toArray(URL[]::new);
        return new URLClassLoader(urls, Drivers.class.getClassLoader());
    }
}

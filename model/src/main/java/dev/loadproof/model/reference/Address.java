package dev.loadproof.model.reference;

import static java.util.Objects.requireNonNullElse;

import dev.loadproof.config.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a connection leads, as OpenLineage names it. It follows from the settings alone, and holds no secret.
 *
 * @param namespaces the usual spelling first
 * @param database the one that a name without a database means; null if that is unknown, or names have no such part
 */
public record Address(List<String> namespaces, @Nullable String database) {
    /** A row of OpenLineage's table of names. */
    private record Naming(String scheme, int port, boolean namesDatabase) {}

    private static final Map<String, Naming> NAMINGS = Map.of(
            "postgresql", new Naming("postgres", 5432, true),
            "postgres", new Naming("postgres", 5432, true),
            "mysql", new Naming("mysql", 3306, false),
            "mariadb", new Naming("mysql", 3306, false),
            "sqlserver", new Naming("mssql", 1433, true),
            "mssql", new Naming("mssql", 1433, true),
            "oracle", new Naming("oracle", 1521, true),
            "teradata", new Naming("teradata", 1025, false),
            "redshift", new Naming("redshift", 5439, true));

    private static final Pattern URL =
            Pattern.compile("jdbc:(\\w+):(?:[\\w:]*//(?:[^/?;]*@)?|.*@(?://)?)([^/;?]+)(.*)");

    /** After the host come SQL Server's instance, the port, and Oracle's SID. */
    private static final Pattern SERVER =
            Pattern.compile("([\\w.-]+|\\[[\\p{XDigit}:]+])(?:\\\\\\w+)?(:\\d+)?(?::(\\w+))?");

    private static final Pattern DATABASE = Pattern.compile("(?iU)(?:^/|;database(?:name)?=)([\\w$. -]+)(?:[;?]|$)");
    private static final Pattern TERADATA_PORT = Pattern.compile("(?i)[/,]DBS_PORT=(\\d+)");
    private static final Pattern REDSHIFT_CLUSTER =
            Pattern.compile("([^.]+)\\.[^.]+\\.([^.]+)\\.redshift\\.amazonaws\\.com");

    public static Address of(Database connection) {
        return DatabaseType.of(connection.url())
                .map(type -> type.addressOf(connection))
                .orElseGet(() -> inUrl(connection.url()));
    }

    /** For a server that a JDBC URL names by host and port. */
    static Address inUrl(String url) {
        Matcher parts = URL.matcher(url);
        if (!parts.matches()) {
            return new Address(List.of(), null);
        }
        Optional<String> database = firstIn(parts.group(3), DATABASE);
        String otherPort =
                firstIn(parts.group(3), TERADATA_PORT).map(port -> ":" + port).orElse("");
        List<String> namespaces = new ArrayList<>();
        for (String listed : parts.group(2).split(",", -1)) {
            Matcher server = SERVER.matcher(listed);
            if (server.matches()) {
                database = database.or(() -> Optional.ofNullable(server.group(3)));
                // The spec shortens a Redshift host to its cluster and region, and dbt does not.
                Stream.of(REDSHIFT_CLUSTER.matcher(server.group(1)).replaceFirst("$1.$2"), server.group(1))
                        .distinct()
                        .forEach(host -> namespaces.add(completed(
                                parts.group(1) + "://" + host + requireNonNullElse(server.group(2), otherPort))));
            }
        }
        Naming naming = NAMINGS.get(parts.group(1));
        return new Address(namespaces, naming != null && naming.namesDatabase ? database.orElse(null) : null);
    }

    private static Optional<String> firstIn(String text, Pattern pattern) {
        return pattern.matcher(text).results().findFirst().map(match -> match.group(1));
    }

    /** With the spec's scheme, and the default port if it has none. */
    private static String completed(String namespace) {
        String[] parts = namespace.split("://", 2);
        Naming naming = NAMINGS.get(parts[0]);
        return naming == null || parts.length < 2
                ? namespace
                : naming.scheme + "://" + parts[1] + (parts[1].matches(".*:\\d+") ? "" : ":" + naming.port);
    }

    /** One spelling for the namespaces that producers give to the same place. A relative path loses its leading dots. */
    public static String canonical(String namespace) {
        return completed(Names.fold(namespace.strip()).replaceFirst("/$", ""))
                .replaceFirst("://(127\\.0\\.0\\.1|\\[::1]):", "://localhost:")
                .replaceFirst("://(\\.\\.?/)++", "://");
    }
}

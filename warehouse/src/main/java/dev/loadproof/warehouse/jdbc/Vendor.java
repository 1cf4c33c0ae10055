package dev.loadproof.warehouse.jdbc;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What a database does its own way, as its vendor documents it. */
enum Vendor {
    MARIADB("MariaDB", "mariadb"),
    MYSQL("MySQL", "mysql"),
    SQLITE("SQLite", "sqlite"),
    SQL_SERVER("SQL Server", "sqlserver"),
    ORACLE("Oracle", "oracle"),
    REDSHIFT("Redshift", "redshift"),
    TERADATA("Teradata", "teradata"),
    OTHER("The database", "");

    final String title;
    private final String scheme;

    Vendor(String title, String scheme) {
        this.title = title;
        this.scheme = scheme;
    }

    static Vendor of(String url) {
        return Stream.of(values())
                .filter(vendor -> url.startsWith("jdbc:" + vendor.scheme + ":"))
                .findFirst()
                .orElse(OTHER);
    }

    boolean isMySql() {
        return this == MARIADB || this == MYSQL;
    }

    Map<String, String> properties() {
        return switch (this) {
            case MARIADB, MYSQL ->
                Map.of(
                        "tinyInt1isBit",
                        "false",
                        "yearIsDateType",
                        "false",
                        "connectionAttributes",
                        "program_name:loadproof",
                        "characterEncoding",
                        "UTF-8",
                        "characterSetResults",
                        "UTF-8",
                        "maxRows",
                        "-1");
            // Read-only, which also keeps a mistyped path from creating a file.
            case SQLITE -> Map.of("open_mode", "1");
            case SQL_SERVER -> Map.of("applicationName", "loadproof", "responseBuffering", "adaptive");
            case ORACLE -> Map.of("v$session.program", "loadproof");
            case REDSHIFT -> Map.of("ApplicationName", "loadproof");
            case TERADATA -> Map.of("CHARSET", "UTF16");
            case OTHER -> Map.of();
        };
    }
    /**
     * Statements for a new connection, after which no answer depends on the server's zone or its limit on rows. Teradata
     * keeps its zone, in which it shows zoneless times too, and takes ACCESS locks, since a READ lock would stop writers.
     */
    List<String> settings() {
        return switch (this) {
            case MARIADB, MYSQL ->
                List.of(
                        "SET time_zone = '+00:00'",
                        "SET SESSION net_write_timeout = 3600",
                        "SET SESSION sql_select_limit = 18446744073709551615");
            case SQL_SERVER ->
                List.of(
                        "IF (SELECT snapshot_isolation_state FROM sys.databases WHERE database_id = DB_ID()) = 1 SET TRANSACTION ISOLATION LEVEL SNAPSHOT");
            case ORACLE -> List.of("ALTER SESSION SET TIME_ZONE = '+00:00'");
            case REDSHIFT -> List.of("SET timezone TO 'UTC'", "SET extra_float_digits TO 2");
            case TERADATA -> List.of("SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL READ UNCOMMITTED");
            default -> List.of();
        };
    }
    /** Statements that start a read-only snapshot.  */
    List<String> beginning() {
        return switch (this) {
            case MARIADB, MYSQL ->
                List.of(
                        "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ",
                        "START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY");
            case ORACLE -> List.of("SET TRANSACTION READ ONLY");
            default -> List.of();
        };
    }
}

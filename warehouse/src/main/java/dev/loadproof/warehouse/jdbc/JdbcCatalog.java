package dev.loadproof.warehouse.jdbc;

import static java.util.Objects.requireNonNullElse;

import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.Catalog;
import dev.loadproof.warehouse.Listing;
import dev.loadproof.warehouse.Relation;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.types.Column;
import dev.loadproof.warehouse.types.ColumnType;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Tables from the driver's metadata, and their types from a query that reads no row. */
record JdbcCatalog(Vendor vendor) implements Catalog {
    private static final String NO_SCHEMA = "main";

    @Override
    public Listing list(Session session, @Nullable String database) {
        String name = session.warehouse().name();
        Connection connection = session.connection();
        List<String> schemas = new ArrayList<>();
        List<Listing.Entry> tables = new ArrayList<>();
        try (ResultSet rows = connection.getMetaData().getTables(catalogOf(connection, database), null, "%", null)) {
            while (rows.next()) {
                // What MySQL calls a database is a schema to everyone else.
                String schema =
                        requireNonNullElse(rows.getString(vendor.isMySql() ? "TABLE_CAT" : "TABLE_SCHEM"), NO_SCHEMA);
                String table = rows.getString("TABLE_NAME");
                String type = String.valueOf(rows.getString("TABLE_TYPE"));
                boolean isSynonym = type.matches("SYNONYM|ALIAS");
                if (isSynonym || type.matches("(?!SYSTEM).*(TABLE|VIEW)|SYSTEM VERSIONED")) {
                    schemas.add(schema);
                    tables.add(new Listing.Entry(
                            new TableReference(name, database, schema, table, false), 0, List.of(), isSynonym));
                }
            }
            String current = vendor.isMySql()
                    ? connection.getCatalog()
                    : vendor == Vendor.TERADATA
                            ? session.texts("SELECT DATABASE").get(0).strip()
                            : connection.getSchema();
            return new Listing(name, database, requireNonNullElse(current, NO_SCHEMA), schemas, tables);
        } catch (SQLException e) {
            throw session.engine().explain(e);
        }
    }

    private @Nullable String catalogOf(Connection connection, @Nullable String database) throws SQLException {
        return vendor.isMySql() ? null : database == null ? connection.getCatalog() : database;
    }

    @Override
    public List<Relation> describe(Session session, List<TableReference> tables) {
        // SQLite enforces no declared size, so its types say no more than those of a CSV file.
        Relation.Origin origin = vendor == Vendor.SQLITE ? Relation.Origin.INFERRED : Relation.Origin.TABLE;
        List<Relation> relations = new ArrayList<>();
        for (TableReference table : tables) {
            Map<String, String> declared = declaredTypes(session, table);
            String from = session.dialect().nameOf(table);
            List<Column> columns = columnsOf(session, from, declared);
            // SELECT * leaves invisible columns out.
            if (declared.size() > columns.size()) {
                from = declared.keySet().stream()
                        .map(session.dialect()::quote)
                        .collect(Collectors.joining(", ", "(SELECT ", " FROM " + from + ")"));
                columns = columnsOf(session, from, declared);
            }
            relations.add(new Relation(session.warehouse(), from, columns, primaryKey(session, table), origin));
        }
        return relations;
    }

    @Override
    public List<Column> describeQuery(Session session, String select) {
        return columnsOf(session, "(" + select + "\n)", Map.of());
    }

    /** The name of each column's type, in the table's order. What SQLite hides is no data, but the arguments of a virtual table. */
    private Map<String, String> declaredTypes(Session session, TableReference table) {
        Map<String, String> types = new LinkedHashMap<>();
        if (vendor == Vendor.SQLITE) {
            return types;
        }
        try {
            DatabaseMetaData catalog = session.connection().getMetaData();
            String escape = requireNonNullElse(catalog.getSearchStringEscape(), "");
            String database = vendor.isMySql() ? table.schema() : catalogOf(session.connection(), table.database());
            String schema = vendor.isMySql() ? null : table.schema();
            // Names are patterns here, in which _ matches other tables too.
            String pattern = escape.isEmpty()
                    ? table.table()
                    : table.table().replace(escape, "_").replace("[", "_");
            try (ResultSet rows = catalog.getColumns(database, schema, pattern, "%")) {
                while (rows.next()) {
                    String owner = requireNonNullElse(
                            rows.getString(vendor.isMySql() ? "TABLE_CAT" : "TABLE_SCHEM"), NO_SCHEMA);
                    if (owner.equals(table.schema()) && table.table().equals(rows.getString("TABLE_NAME"))) {
                        types.put(rows.getString("COLUMN_NAME"), String.valueOf(rows.getString("TYPE_NAME")));
                    }
                }
            }
            return types;
        } catch (SQLException e) {
            throw session.engine().explain(e);
        }
    }

    private List<Column> columnsOf(Session session, String from, Map<String, String> declared) {
        // SQLite knows the type of an expression only from its value.
        String sql = vendor == Vendor.SQLITE && from.startsWith("(")
                ? "SELECT * FROM " + from + " t LIMIT 1"
                : "SELECT * FROM " + from + " t WHERE 1 = 0";
        return session.columnsOf(sql, (result, meta, i) -> {
            // In a result, MySQL's ENUM and SET pass for CHAR, whose trailing spaces would not count.
            String name = declared.getOrDefault(meta.getColumnLabel(i), "");
            ColumnType type = JdbcTypes.of(
                    vendor,
                    meta.getColumnType(i),
                    name.matches("ENUM|SET") ? name : meta.getColumnTypeName(i),
                    meta.getPrecision(i),
                    meta.getScale(i));
            return new Column(meta.getColumnLabel(i), type, meta.isNullable(i) != ResultSetMetaData.columnNoNulls);
        });
    }

    private List<String> primaryKey(Session session, TableReference table) {
        Map<Integer, String> key = new TreeMap<>();
        String catalog = vendor.isMySql() ? table.schema() : table.database();
        String schema = vendor.isMySql() ? null : table.schema();
        try (ResultSet rows = session.connection().getMetaData().getPrimaryKeys(catalog, schema, table.table())) {
            while (rows.next()) {
                String column = rows.getString("COLUMN_NAME");
                key.put(rows.getInt("KEY_SEQ"), column);
            }
            return List.copyOf(key.values());
        } catch (SQLException unsupported) {
            return List.of();
        }
    }
}

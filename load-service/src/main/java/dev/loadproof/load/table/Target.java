package dev.loadproof.load.table;

import static java.util.Objects.requireNonNull;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.Listing;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.load.TableDdl;
import dev.loadproof.warehouse.load.Writer;
import dev.loadproof.warehouse.types.Column;
import java.util.List;
import java.util.Optional;

/** The table that a request names, as it is or as it would be created.
 *
 * @param columns none if the table does not exist */
public record Target(TableReference table, Listing listing, List<Column> columns) {
    public static Target of(Writer writer, TableReference named) {
        Target located = locate(writer, named);
        Session session = writer.session();
        return located.listing.find(named).isEmpty()
                ? located
                : located.with(session.engine().catalog().columnsOf(session, located.table));
    }

    public Target with(List<Column> present) {
        return new Target(table, listing, present);
    }

    /** Without its columns, as if it did not exist. */
    public static Target locate(Writer writer, TableReference named) {
        Listing listing = writer.session().engine().catalog().listFor(writer.session(), named);
        Optional<TableReference> existing = listing.find(named).map(Listing.Entry::table);
        TableReference located = listing.locate(named);
        String schema = requireNonNull(located.schema());
        if (Listing.OWN_SCHEMA.equalsIgnoreCase(schema)) {
            throw LoadproofException.invalid(
                    "The schema " + Listing.OWN_SCHEMA + " holds the load ledger. Choose another.");
        }
        if (existing.isPresent()) {
            return new Target(existing.get(), listing, List.of());
        }
        TableDdl ddl = writer.tables();
        String newSchema = listing.hasSchemaOf(named) ? schema : ddl.newName(schema);
        TableReference table = new TableReference(
                located.connection(), located.database(), newSchema, ddl.newName(named.table()), false);
        return new Target(table, listing, List.of());
    }

    public boolean exists() {
        return !columns.isEmpty();
    }

    public void create(Writer writer, List<Column> newColumns, List<String> primaryKey) {
        if (!listing.hasSchemaOf(table)) {
            writer.tables().createSchemaOf(table);
        }
        writer.tables().create(table, newColumns, primaryKey);
    }

    public static Column columnAmong(List<Column> columns, String name, String namer) {
        Names<Column> names = new Names<>(columns, Column::name);
        return names.find(name)
                .orElseThrow(() -> LoadproofException.invalid(namer + " names \"" + name
                        + "\", which is not among the columns." + names.suggestionFor(name)));
    }
}

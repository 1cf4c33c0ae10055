package dev.loadproof.warehouse;

import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.types.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a database says about its tables and views. */
public interface Catalog {

    /** The tables of one database: the connection's own if none is named. */
    Listing list(Session session, @Nullable String database);

    /** The present columns of resolved tables, in the same order. Fails as a whole if one of them cannot be read. */
    List<Relation> describe(Session session, List<TableReference> tables);

    /** The columns that a query gives. Reads no row. */
    List<Column> describeQuery(Session session, String select);
}

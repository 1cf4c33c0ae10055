package dev.loadproof.warehouse;

import static java.util.Objects.requireNonNull;

import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.types.Column;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What a database says about its tables and views. */
public interface Catalog {

    Listing list(Session session, @Nullable String database);

    /** As much of its database's listing as it takes to resolve one name, and all of {@link Listing#ownTables}. */
    default Listing listFor(Session session, TableReference named) {
        return list(session, named.database());
    }

    /** The schema of a table that is named without one. */
    default String defaultSchemaFor(Session session, TableReference named) {
        return requireNonNull(list(session, named.database()).locate(named).schema());
    }

    /** A resolved table's columns, for a caller that does not ask what is hidden in it. */
    default List<Column> columnsOf(Session session, TableReference table) {
        return session.describe(table).columns();
    }

    /** The present columns of resolved tables, in the same order. Fails as a whole if one of them cannot be read. */
    List<Relation> describe(Session session, List<TableReference> tables);

    /**
     * From SQL for a table's name, SQL for a text that changes when its description does. With that, the statement that
     * reads a table can prove that its description still holds.
     */
    default Optional<UnaryOperator<String>> versionSql() {
        return Optional.empty();
    }

    /** The columns that a query gives. Reads no row. */
    List<Column> describeQuery(Session session, String select);

    /** What a policy may keep from a query, in whichever tables it reads. Reads no row. */
    default List<Unseen> unseenBy(Session session, String select) {
        return List.of();
    }

    /** For statements that can each name only so many items. */
    static <T> List<List<T>> inBatches(List<T> items, int size) {
        return IntStream.range(0, (items.size() + size - 1) / size)
                .mapToObj(i -> items.subList(i * size, Math.min(items.size(), (i + 1) * size)))
                .toList();
    }
}

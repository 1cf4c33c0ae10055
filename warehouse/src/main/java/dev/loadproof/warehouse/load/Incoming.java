package dev.loadproof.warehouse.load;

import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.types.Column;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Staged rows on their way into a table.
 *
 * @param query gives the columns, then {@link Source#FILE} and {@link Source#ROW} of the stage
 * @param sameKey which rows of {@code t}, the table, give way to those of {@code s}, the query; null if none do
 * @param merges whether such a row keeps its other columns
 * @param writing writes the rows of a part of the query
 */
public record Incoming(
        TableReference stage,
        List<Column> columns,
        String query,
        @Nullable String sameKey,
        boolean merges,
        Consumer<String> writing) {}

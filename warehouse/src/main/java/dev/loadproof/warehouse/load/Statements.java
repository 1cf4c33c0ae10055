package dev.loadproof.warehouse.load;

import static java.util.stream.Collectors.joining;

import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.types.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs the statements that change a warehouse, or in a dry run lists them.
 *
 * @param planned where a dry run lists them; null otherwise
 */
public record Statements(Session session, @Nullable List<String> planned) {
    public boolean isDryRun() {
        return planned != null;
    }

    /** Returns how many rows were changed. */
    public long run(String sql) {
        return onlyPlans(sql) ? 0 : Math.max(0, session.update(sql));
    }

    /** True, and the statement is listed, in a dry run. */
    public boolean onlyPlans(String sql) {
        return planned != null && planned.add(sql);
    }

    /** A query of what the statements so far have made. A dry run has made nothing, and gets no rows. */
    public <T> List<T> query(String sql, Session.RowMapper<T> mapper) {
        return isDryRun() ? List.of() : session.list(sql, mapper);
    }

    public long count(String from) {
        return isDryRun() ? 0 : session.count(from);
    }

    public String nameOf(TableReference table) {
        return session.dialect().nameOf(table);
    }

    public String quote(String name) {
        return session.dialect().quote(name);
    }

    public String namesOf(List<Column> columns) {
        return columns.stream().map(column -> quote(column.name())).collect(joining(", "));
    }
}

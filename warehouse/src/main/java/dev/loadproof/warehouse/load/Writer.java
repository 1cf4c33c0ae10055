package dev.loadproof.warehouse.load;

import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.ValueSql;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a load can do in one session, job by job. */
public record Writer(
        Statements sql, TableDdl tables, RowChanges rows, Staging staging, TagStore tags, LoadTransaction transaction) {
    /** The session must be one for writing, which only a {@link WritableEngine} gives. */
    public static Writer of(Session session) {
        return of(session, null);
    }

    /** With a list, this is a dry run: statements are added to the list, and none is run. */
    public static Writer of(Session session, @Nullable List<String> planned) {
        return ((WritableEngine) session.engine()).writer(new Statements(session, planned));
    }

    public Session session() {
        return sql.session();
    }

    public ValueSql values() {
        return session().dialect().values();
    }

    public String nameOf(TableReference table) {
        return sql.nameOf(table);
    }

    public String quote(String name) {
        return sql.quote(name);
    }
}

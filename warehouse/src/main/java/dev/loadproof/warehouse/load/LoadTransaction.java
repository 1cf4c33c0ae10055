package dev.loadproof.warehouse.load;

import java.util.Optional;

/** The transaction of a load, on an engine whose DDL is part of it. */
public class LoadTransaction {
    protected final Statements sql;

    public LoadTransaction(Statements sql) {
        this.sql = sql;
    }

    /** Locks a table's row in the ledger's {@code tables (table_name, attempts)} until the transaction ends. */
    public void lock(String ledgerTables, String tableName) {
        String upsert = " AS t VALUES (?, 1) ON CONFLICT (table_name) DO UPDATE SET attempts = t.attempts + 1";
        sql.session().update("INSERT INTO " + ledgerTables + upsert, tableName);
    }

    /** Takes the lock: at once, or where DDL would lose it, in {@link #resumeAfterDdl}. */
    public void lockBy(Runnable locking) {
        locking.run();
    }

    /** Where DDL commits, begins the transaction and takes the lock, unless it is held. */
    public void resumeAfterDdl() {}

    public boolean ddlCommits() {
        return false;
    }

    /**
     * Returns the warehouse's id for the commit, if it can travel back to it. If so, later statements commit by themselves.
     *
     * @param undoing takes back the ledger's entry, on an engine that can commit it and then fail to change the table
     */
    public Optional<String> commit(Runnable undoing) {
        sql.session().commit();
        return Optional.empty();
    }

    /** Runs and commits statements that need not stand or fall together, outside any earlier transaction. */
    public void commitEach(Runnable statements) {
        statements.run();
        sql.session().commit();
    }
}

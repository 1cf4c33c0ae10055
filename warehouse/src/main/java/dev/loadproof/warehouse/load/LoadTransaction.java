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

    /** Says how {@link #resumeAfterDdl} takes the lock again. */
    public void relockBy(Runnable locking) {}

    /** Where DDL commits, begins the transaction again and takes back the lock that was lost. */
    public void resumeAfterDdl() {}

    public boolean ddlCommits() {
        return false;
    }

    /** Returns the warehouse's id for the commit, if it can travel back to it. */
    public Optional<String> commit() {
        sql.session().commit();
        return Optional.empty();
    }
}

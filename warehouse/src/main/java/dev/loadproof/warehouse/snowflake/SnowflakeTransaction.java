package dev.loadproof.warehouse.snowflake;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.warehouse.load.LoadTransaction;
import dev.loadproof.warehouse.load.Statements;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** DDL commits on Snowflake, so all of it runs before the rows change, and the transaction begins after it. */
final class SnowflakeTransaction extends LoadTransaction {
    private final SessionState state;
    private Runnable locking = () -> {};
    private @Nullable String lastDdl;

    SnowflakeTransaction(Statements sql) {
        super(sql);
        state = SessionState.of(sql.session());
    }

    @Override
    public void lock(String ledgerTables, String tableName) {
        sql.session()
                .update(
                        "MERGE INTO " + ledgerTables + " AS t USING (SELECT " + SnowflakeSql.literal(tableName)
                                + " AS name) AS s ON t.table_name = s.name WHEN MATCHED THEN UPDATE SET attempts = t.attempts + 1 WHEN NOT MATCHED THEN INSERT (table_name, attempts) VALUES (s.name, 1)");
    }

    @Override
    public void lockBy(Runnable locking) {
        this.locking = locking;
    }

    /** BEGIN does nothing within a transaction. */
    @Override
    public void resumeAfterDdl() {
        if (!sql.isDryRun() && !state.isLocked) {
            sql.session().update("BEGIN");
            locking.run();
            state.isLocked = true;
        }
    }

    @Override
    public boolean ddlCommits() {
        return true;
    }

    /** Holds back DDL that changes the table's rows, so that one request commits the ledger's entry and carries it out. */
    void commitBy(String ddl) {
        if (!sql.onlyPlans(ddl)) {
            lastDdl = ddl;
        }
    }

    @Override
    public Optional<String> commit(Runnable undoing) {
        if (lastDdl != null) {
            return commitByDdl(lastDdl, undoing);
        }
        if (!state.mayBeInTransaction()) {
            return Optional.empty();
        }
        return committed();
    }

    private Optional<String> commitByDdl(String ddl, Runnable undoing) {
        try {
            sql.run(ddl);
        } catch (LoadproofException e) {
            // DDL commits what came before it even if it fails. After an outage it may have run, as a COMMIT may.
            if (!e.isOutage()) {
                undoing.run();
                committed();
            }
            throw e;
        }
        try {
            // Only to get an id that can anchor time travel, which that of DDL cannot.
            return committed();
        } catch (LoadproofException afterTheCommit) {
            return Optional.empty();
        }
    }

    private Optional<String> committed() {
        sql.session().commit();
        state.leaveTransaction();
        return sql.session().context().queryIds().stream().reduce((earlier, later) -> later);
    }

    @Override
    public void commitEach(Runnable statements) {
        state.leaveTransaction();
        statements.run();
    }
}

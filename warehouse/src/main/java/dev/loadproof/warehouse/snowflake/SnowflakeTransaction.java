package dev.loadproof.warehouse.snowflake;

import dev.loadproof.warehouse.load.LoadTransaction;
import dev.loadproof.warehouse.load.Statements;
import java.util.Optional;

/** DDL commits on Snowflake, so all of it runs before the rows change, and the transaction begins again after it. */
final class SnowflakeTransaction extends LoadTransaction {
    private Runnable locking = () -> {};

    SnowflakeTransaction(Statements sql) {
        super(sql);
    }

    @Override
    public void lock(String ledgerTables, String tableName) {
        sql.session()
                .update(
                        "MERGE INTO " + ledgerTables + " AS t USING (SELECT " + SnowflakeSql.literal(tableName)
                                + " AS name) AS s ON t.table_name = s.name WHEN MATCHED THEN UPDATE SET attempts = t.attempts + 1 WHEN NOT MATCHED THEN INSERT (table_name, attempts) VALUES (s.name, 1)");
    }

    @Override
    public void relockBy(Runnable locking) {
        this.locking = locking;
    }

    /** BEGIN does nothing within a transaction. */
    @Override
    public void resumeAfterDdl() {
        if (!sql.isDryRun()) {
            sql.session().update("BEGIN");
            locking.run();
        }
    }

    @Override
    public boolean ddlCommits() {
        return true;
    }

    @Override
    public Optional<String> commit() {
        sql.session().commit();
        return sql.session().context().queryIds().stream().reduce((earlier, later) -> later);
    }
}

package dev.loadproof.cli;

import dev.loadproof.testkit.Databases;
import dev.loadproof.testkit.TestDatabase;
import dev.loadproof.testkit.snowflake.TestSnowflake;
import java.nio.file.Path;
import java.util.List;

/** The stand-in cannot unload, so DuckDB writes the same values in its place. */
class SnowflakeLawsIT extends ExportLaw {
    @Override
    TestDatabase engine() {
        return new TestSnowflake();
    }

    @Override
    List<String> formats() {
        return List.of("csv", "jsonl", "parquet");
    }

    @Override
    void export(Specimens.Table table, String name, String condition, Path file) {
        String duckDb = TestDatabase.DUCKDB.newDatabase(folder);
        List<Specimens.Type> types = table.types().stream()
                .map(type ->
                        new Specimens.Type(type.exportedAs(), type.literals(), type.lossy(), type.unsupported(), ""))
                .toList();
        Databases.execute(
                duckDb, new Specimens.Table(types, table.rows()).createdAs("t").toArray(String[]::new));
        copyOut(duckDb, "t", condition, file);
    }
}

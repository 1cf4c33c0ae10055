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
        boolean isParquet = file.toString().endsWith(".parquet");
        String duckDb = TestDatabase.DUCKDB.newDatabase(folder);
        List<Specimens.Type> types = table.types().stream()
                .map(type -> new Specimens.Type(
                        type.exportedAs().equals("blob") && !isParquet ? "varchar" : type.exportedAs(),
                        type.literals(),
                        type.lossy(),
                        ""))
                .toList();
        // Snowflake unloads bytes into text as hex.
        Databases.execute(duckDb, "CREATE MACRO to_binary(hex, format) AS " + (isParquet ? "unhex(hex)" : "hex"));
        Databases.execute(
                duckDb, new Specimens.Table(types, table.rows()).createdAs("t").toArray(String[]::new));
        copyOut(duckDb, "t", condition, file);
    }
}

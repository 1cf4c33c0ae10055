package dev.loadproof.cli;

import dev.loadproof.testkit.TestDatabase;
import java.nio.file.Path;
import java.util.List;

class DuckDbLawsTest extends ExportLaw {
    @Override
    TestDatabase engine() {
        return TestDatabase.DUCKDB;
    }

    @Override
    List<String> formats() {
        return List.of("csv", "jsonl", "parquet");
    }

    @Override
    void export(Specimens.Table table, String name, String condition, Path file) {
        copyOut(url, name, condition, file);
    }
}

package dev.loadproof.load;

import dev.loadproof.testkit.TestDatabase;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

class LoadLawsTest {
    @TestFactory
    Stream<DynamicTest> hold(@TempDir Path folder) {
        return Stream.of(TestDatabase.DUCKDB, TestDatabase.POSTGRES).flatMap(engine -> LoadLaws.on(engine, 2, folder));
    }
}

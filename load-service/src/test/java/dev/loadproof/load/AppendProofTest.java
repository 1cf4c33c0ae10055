package dev.loadproof.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The proof hashes only the rows that have a loaded key, and must still notice what happens to any other. */
class AppendProofTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        UPDATE raw.t SET v = v                          | MATCH
        UPDATE raw.t SET v = 'x' WHERE v = 'new'        | MISMATCH
        UPDATE raw.t SET id = 5 WHERE v = 'new'         | MISMATCH
        DELETE FROM raw.t WHERE id = 1 AND region = 'n' | MISMATCH
        INSERT INTO raw.t VALUES (77, 'w', 'stray')     | MISMATCH""")
    void aKeyedTableHasGrownByJustTheLoadedRows(String damage, String verdict, @TempDir Path folder)
            throws IOException {
        TestDatabase engine = TestDatabase.DUCKDB;
        String url = engine.newDatabase(folder);
        engine.execute(
                url,
                "CREATE SCHEMA raw",
                "CREATE TABLE raw.t (id int, region text, v text, PRIMARY KEY (region, id))",
                "INSERT INTO raw.t VALUES (1, 'n', 'old'), (9, 's', 'old')");
        LoadRig rig = new LoadRig(url, "");
        String request = "load-id: one, files: '"
                + Files.writeString(folder.resolve("t.csv"), "id,region,v\n1,s,new\n9,n,\n") + "'";
        rig.commit(request);
        engine.execute(url, damage);

        assertThat(rig.load(request).proof().verdict()).isEqualTo(verdict);
    }
}

package dev.loadproof.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.report.result.Result;
import dev.loadproof.testkit.Databases;
import dev.loadproof.testkit.LocalPgBouncer;
import dev.loadproof.testkit.TestDatabase;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.postgresql.PGConnection;

class PostgresLawsTest extends ExportLaw {
    @Override
    TestDatabase engine() {
        return TestDatabase.POSTGRES;
    }

    @Override
    List<String> formats() {
        return List.of("csv", "jsonl");
    }

    @Override
    void export(Specimens.Table table, String name, String condition, Path file) throws Exception {
        try (Connection connection = DriverManager.getConnection(url);
                OutputStream out = Files.newOutputStream(file)) {
            // The test server would print floats short, and bytes in the old format.
            Databases.execute(connection, "SET extra_float_digits = 1", "SET bytea_output = hex");
            String rows = "SELECT * FROM " + name + " WHERE " + condition;
            connection
                    .unwrap(PGConnection.class)
                    .getCopyAPI()
                    .copyOut(
                            file.toString().endsWith(".csv")
                                    ? "COPY (" + rows + ") TO STDOUT (FORMAT csv, HEADER)"
                                    : "COPY (SELECT row_to_json(t) FROM (" + rows
                                            + ") t) TO STDOUT (FORMAT csv, QUOTE e'\\x01', DELIMITER e'\\x02')",
                            out);
        }
    }

    @Test
    void aPoolerInTransactionModeChangesNothing() throws Exception {
        sql(List.of(
                "CREATE TABLE a.t AS SELECT 1 AS id, 0.3::float8 AS f, '\\x00'::bytea AS b, timestamptz '2026-01-01 00:00+00' AS z",
                "CREATE TABLE b.t (LIKE a.t)"));
        Path file = Files.writeString(
                folder.resolve("t.csv"), "id,f,b,z\n1,0.30000000000000004,\\x00,2026-01-01T00:00:00Z\n");
        try (LocalPgBouncer pooler = new LocalPgBouncer(url, folder)) {
            Loadproof product = Loadproof.configuredBy(Files.writeString(
                    folder.resolve("loadproof.yml"), "connections: {wh: {url: \"" + pooler.url() + "\"}}"));
            for (int load = 0; load < 2; load++) {
                assertThat(product.copy("wh:b.t", List.of(file.toString()), Map.of("fullRefresh", true))
                                .proof()
                                .listedResults())
                        .allSatisfy(proof ->
                                assertThat(proof.verdict()).as(proof.error()).isEqualTo("MATCH"));
            }

            assertThat(new Rig(Map.of("wh", pooler.url()))
                            .compare("wh:a.t", "wh:b.t", "{key: id, strategy: streamed}")
                            .columns())
                    .extracting(Result.ChangedColumn::name)
                    .containsExactly("f");
        }
    }
}

package dev.loadproof.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.testkit.Databases;
import dev.loadproof.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Loads of files that only Snowflake reads. */
class SnowflakeStagesIT {
    @TempDir
    Path folder;

    private ScriptedAccount account;
    private Workspace work;

    @BeforeEach
    void aStageWhoseUrlLacksItsLastSlash() {
        account = new ScriptedAccount(folder);
        work = new Workspace(folder);
        account.server.account().bucket("s3://" + account.database() + "/", folder);
        account.sql("CREATE STAGE lake URL = 's3://" + account.database() + "/in'");
    }

    @AfterEach
    void forgetScripts() {
        Optional.ofNullable(account).ifPresent(ScriptedAccount::close);
    }

    @Test
    void aNewTableKeepsOffsets() {
        work.file("in/a.csv", "zoned,plain\n2026-03-01 06:00:00+05:30,2026-03-01 06:00:00\n");
        account.loaded("copy", "wh:t", "@lake/a.csv");
        assertThat(
                        account.query(
                                "SELECT data_type FROM information_schema.columns WHERE table_name = 'T' ORDER BY ordinal_position"))
                .containsExactly("TIMESTAMP_TZ", "TIMESTAMP_NTZ");
        assertThat(account.query("SELECT to_char(zoned, 'HH24:MI:SS') || ' ' || to_char(plain, 'HH24:MI:SS') FROM t"))
                .containsExactly("00:30:00 06:00:00");
    }

    @Test
    void setsAsideExactlyTheRowsThatWouldChange() throws IOException {
        account.sql(
                "CREATE TABLE t (id int, amount number(12,2), seen timestamp_ntz(3), day date, body variant, ratio float)");
        work.file("in/a.csv", """
id,amount,seen,day,body,ratio
1,1.5,2026-03-01 06:00:00+05:30,20260301,"{ ""a"": 1 }",1e3
2,n/a,,,,
3,1.555,,,,
4,,2026-03-01 06:00:00+00:00,1772323200,,
5,,,,{a,
6,,,,,n/a
7,,,,,
""");
        Path rejects = folder.resolve("rejects.csv");
        account.loaded("copy", "wh:t", "@lake/a.csv", "--on-error", "continue", "--rejects", rejects.toString());
        assertThat(Files.readAllLines(rejects).stream().skip(1).map(line -> line.split(",", -1)[2]))
                .containsExactly("AMOUNT", "AMOUNT", "DAY", "BODY", "RATIO");
        assertThat(
                        account.query(
                                "SELECT concat(id, '|', amount, '|', seen, '|', day, '|', body, '|', ratio) FROM t ORDER BY id"))
                .containsExactly("1|1.50|2026-03-01 00:30:00|2026-03-01|{\"a\":1}|1000.0", "7|||||");
    }

    @Test
    void theSmallestFloatAndBytesLoadFromHereAndFromAStage() throws IOException {
        account.sql("CREATE TABLE t (ratio float, raw_bytes binary)");
        String file = work.file("in/a.csv", "ratio,raw_bytes\n5e-324,00FF\n-5e-324,\n1e-400,\n1,no hex\n");
        Path rejects = folder.resolve("rejects.csv");
        for (String place : List.of(file, "@lake/a.csv")) {
            account.loaded(
                    "copy", "wh:t", place, "--full-refresh", "--on-error", "continue", "--rejects", rejects.toString());
            assertThat(Files.readAllLines(rejects).stream().skip(1).map(line -> line.split(",", -1)[2]))
                    .containsExactly("RATIO", "RAW_BYTES");
            assertThat(account.query("SELECT concat(ratio, '|', hex_encode(raw_bytes)) FROM t ORDER BY ratio DESC"))
                    .containsExactly("5e-324|00FF", "-5e-324|");
        }
    }

    @Test
    void aVectorLoadsFromHereAndFromAStage() {
        account.sql("CREATE TABLE t (id int, v vector(int, 2))");
        String file = work.file("in/a.csv", "id,v\n1,\"[1, 2]\"\n2,\n");
        for (String place : List.of(file, file, "@lake/a.csv")) {
            account.loaded("merge", "wh:t", place, "--key", "id");
            assertThat(account.query("SELECT concat(id, ' ', CAST(v AS array)) FROM t ORDER BY id"))
                    .containsExactly("1 [1,2]", "2 ");
        }
    }

    @Test
    void aQueryOfTheFilesFindsWhatEveryCopyGetsWrong() {
        work.file("in/csv/a.csv", "id,v\n1,\"\"\n");
        work.file("in/csv/b.csv", "v,id\nx,2\n");
        work.file("in/a.jsonl", "{\"id\": 1, \"v\": \"\"}\n");
        Databases.execute(
                TestDatabase.DUCKDB.newDatabase(folder),
                "COPY (SELECT 1::BIGINT AS id, '' AS v) TO '" + folder.resolve("in/a.parquet") + "'");
        for (String place : List.of("@lake/csv", "@lake/a.jsonl", "@lake/a.parquet")) {
            assertThat(account.run("load", "copy", "wh:t", place).only().warnings())
                    .anyMatch(warning -> warning.endsWith("by a query."));
        }
        account.server.script("_LOADPROOF_PATH, _LOADPROOF_NUMBER, CASE", 9, sql -> {
            account.sql("UPDATE " + sql.replaceFirst("(?s).* FROM (\\S+) WHERE.*", "$1")
                    + " SET \"v\" = NULLIF(\"v\", '')");
            return null;
        });
        account.run("load", "copy", "wh:t", "@lake/csv", "--force").assertRefused("A second read");
        assertThat(account.query("SELECT count(v) FROM t")).containsExactly("4");
    }

    @Test
    void aChangeFileDeletesKeysAndWidensATypeThatWasInferred() {
        account.loaded("copy", "wh:t", work.file("first.csv", "id,amount\n1,1.5\n2,2.5\n3,3.5\n"));
        work.file("in/a.csv", "Op,id,amount\nD,1,\nU,2,2.25\n");
        assertThat(account.loaded(
                                "merge",
                                "wh:t",
                                "@lake/a.csv",
                                "--key",
                                "id",
                                "--columns",
                                "id,amount",
                                "--delete-when",
                                "op = 'D'")
                        .path("rowsDeleted")
                        .asInt())
                .isOne();
        assertThat(account.query("SELECT concat(id, ' ', amount) FROM t ORDER BY id"))
                .containsExactly("2 2.250", "3 3.500");
    }

    @Test
    void anExpressionMayUseAFunctionThatCopyLacks() {
        work.file("in/a.csv", "v\nx\n");
        work.file("in/a.csv.bak", "v\nold\n");
        account.loaded("copy", "wh:t", "@lake/a.csv", "--column", "v=upper($1)");
        assertThat(account.query("SELECT v FROM t")).containsExactly("X");
    }

    @Test
    void aFileThatIsPutAgainIsNotLoadedAgain() {
        account.sql("CREATE STAGE inside");
        List<Integer> inserted = new ArrayList<>();
        for (String content : List.of("v\nx\n", "v\nx\n", "v\ny\n")) {
            account.sql("PUT 'file://" + work.file("a.csv", content) + "' '@inside'");
            inserted.add(account.loaded("copy", "wh:t", "@inside/a.csv")
                    .path("rowsInserted")
                    .asInt());
        }
        assertThat(inserted).containsExactly(1, 0, 1);
    }
}

package dev.loadproof.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.load.table.TableOperation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** That the flags of load reach the loader, and its answers the user. The loader's own tests are in its module. */
class LoadCommandTest {
    private Workspace work;

    @BeforeEach
    void startEmpty(@TempDir Path folder) {
        work = new Workspace(folder);
        work.sql("CREATE SCHEMA raw");
    }

    private CommandResult load(String verb, String... arguments) {
        return work.json(Stream.concat(Stream.of("load", verb, "wh:raw.t"), Stream.of(arguments))
                .toArray(String[]::new));
    }

    /** The table's rows after a command that succeeded. */
    private List<String> rowsAfter(CommandResult result) {
        assertThat(result.status()).as(result.err()).isZero();
        return work.query("SELECT CAST(t AS VARCHAR) FROM raw.t t ORDER BY ALL");
    }

    @Test
    void copiesAndMerges() {
        String file = work.file("1.csv", "id,n\n1,2\n1,1\n");
        assertThat(rowsAfter(load("copy", file))).hasSize(2);
        assertThat(load("copy", file).json().path("load").path("skippedFiles")).hasSize(1);
        for (int time = 0; time < 2; time++) {
            assertThat(rowsAfter(load("copy", file, "--force", "--load-id", "same")))
                    .hasSize(4);
        }
        assertThat(rowsAfter(load("copy", file, "--force", "--deduplicate", "--key", "id", "--order-by", "n")))
                .containsExactly("{'id': 1, 'n': 2}");
        assertThat(load("merge", file, "--key", "id", "--dry-run").out()).contains("MERGE INTO");
        assertThat(rowsAfter(load("merge", work.file("2.csv", "id,n\n1,5\n"), "--key", "id")))
                .containsExactly("{'id': 1, 'n': 5}");
        assertThat(rowsAfter(load(
                        "copy",
                        work.file("3.csv", "Order Id,junk\n7,x\n"),
                        "--full-refresh",
                        "--recreate",
                        "--clean-names",
                        "--columns",
                        "Order Id",
                        "--column",
                        "loud=upper(junk)",
                        "--metadata")))
                .singleElement()
                .asString()
                .startsWith("{'Order_Id': 7, 'loud': X, '_file_name': 3.csv");
    }

    @Test
    void saysThatDeletedKeysAreGone() {
        work.sql("CREATE TABLE raw.t AS SELECT unnest([1, 2]) AS id");
        String file = work.file("1.csv", "id,op\n1,D\n");
        CommandResult merged = work.run("load", "merge", "wh:raw.t", file, "--key", "id", "--delete-when", "op = 'D'");
        assertThat(rowsAfter(merged)).containsExactly("{'id': 2, 'op': NULL}");
        assertThat(merged.out())
                .contains("1 deleted", "added these columns to the table: \"op\"", "the deleted keys are gone");
        load("merge", file, "--key", "id", "--delete-when", "op")
                .assertRefused("1.csv line 2 makes --delete-when fail");
        load("copy", file, "--replace-where", "idd = 1").assertRefused("idd", "--replace-where is the warehouse's SQL");
        load("copy", file, "--max-rejects", "some").assertRefused("max-rejects", "0.5%");
        load("copy", file, "--wait").assertRefused("Pass --server");
    }

    @Test
    void aBadRowFailsTheCommandOrIsSetAside() throws IOException {
        String file = work.file("1.csv", "id\n1\nmany\n");
        CommandResult refused = load("copy", file, "--type", "id=smallint");
        refused.assertRefused("1.csv line 3", "\"many\"", "Nothing was loaded into wh:raw.t.");
        assertThat(refused.only().error()).doesNotContain("many");
        assertThat(load("exists").status()).isEqualTo(1);

        Path rejects = work.folder().resolve("rejects.csv");
        assertThat(rowsAfter(load(
                        "copy",
                        file,
                        "--type",
                        "id=smallint",
                        "--on-error",
                        "continue",
                        "--rejects",
                        rejects.toString())))
                .hasSize(1);
        assertThat(Files.readString(rejects)).contains("many");
    }

    @Test
    void changesATablesStructure() {
        assertThat(rowsAfter(load(
                        "create", "--structure", work.file("a.yml", "{tags: {team: sales}, columns: {id: bigint}}"))))
                .isEmpty();
        assertThat(load("tags").json().path("tags").path("team").asString()).isEqualTo("sales");
        assertThat(rowsAfter(load("insert", "{\"id\": 1}", "[{\"id\": 2}]"))).hasSize(2);
        assertThat(rowsAfter(load("insert", "{\"id\": 9007199254740993}", "--full-refresh")))
                .hasSize(1);
        assertThat(load("add-column", "--type", "f=double").status()).isZero();
        load("copy-column", "id", "f").assertRefused("do not fit");
        assertThat(load("columns").json().path("columns")).hasSize(2);
        assertThat(load("sync-tags", "--structure", work.file("b.yml", "tags: {}"))
                        .out())
                .doesNotContain("sales");
        assertThat(load("drop").json().path("exists").asBoolean()).isFalse();
    }

    @Test
    void listsAndComparesSnapshots() {
        load(
                "copy",
                work.file("1.csv", "id\n1\n"),
                "--load-id",
                "one",
                "--config",
                work.file("loadproof.yml", "snapshots: 3"));
        assertThat(work.json("snapshots", "wh:raw.t").json().path("snapshots")).hasSize(1);
        assertThat(work.json("compare", "wh:raw.t@before:one", "wh:raw.t@after:one")
                        .only()
                        .rows()
                        .added())
                .isOne();
        work.json("compare", "wh:raw.t@after:nope", "wh:raw.t").assertRefused("no such load");
    }

    @Test
    void theJavaApiLoadsAndCompares() {
        Loadproof loadproof = Loadproof.configuredBy(
                Path.of(work.file("loadproof.yml", "connections: {wh: {url: '" + work.url() + "'}}")));
        String file = work.file("1.csv", "id\n1\n");
        assertThat(loadproof.copy("wh:raw.t", List.of(file), Map.of()).isProved())
                .isTrue();
        assertThat(loadproof
                        .insert("wh:raw.t", List.of(Map.of("id", 2)), Map.of())
                        .load()
                        .rowsInserted())
                .isEqualTo(1);
        assertThat(loadproof
                        .merge("wh:raw.t", List.of(file), List.of("id"), Map.of())
                        .load()
                        .rowsSkipped())
                .isEqualTo(1);
        assertThat(loadproof
                        .operate(TableOperation.EXISTS, "wh:raw.t", Map.of())
                        .exists())
                .isTrue();
        assertThat(loadproof
                        .compare(file, "wh:raw.t", Map.of())
                        .results()
                        .get(0)
                        .rows()
                        .added())
                .isEqualTo(1);
    }
}

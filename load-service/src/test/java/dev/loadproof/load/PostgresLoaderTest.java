package dev.loadproof.load;

import static dev.loadproof.load.Loaded.counts;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.testkit.Needs;
import dev.loadproof.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PostgresLoaderTest extends LoaderContract {
    @Override
    TestDatabase engine() {
        return TestDatabase.POSTGRES;
    }

    @Test
    void textThatItsColumnWouldCutIsABadRow() throws IOException {
        sql("CREATE TYPE raw.mood AS ENUM ('ok')", "CREATE TABLE raw.t (v varchar(2), m raw.mood, n numeric)");
        assertThat(counts(rig.copy(
                        file("1.csv", "v,m,n\nab,ok,1.25\nab ,ok,1\nab,sad,1\n"),
                        "on-error: continue, rejects: '" + folder.resolve("r.csv") + "'")))
                .isEqualTo("3 1 0 0 2 0");
    }

    @Test
    void loadsIntoOneTableTakeTurns() throws IOException {
        String file = file("1.csv", "id\n1\n");
        assertThat(IntStream.range(0, 4)
                        .mapToObj(i ->
                                CompletableFuture.supplyAsync(() -> rig.copy(file), job -> new Thread(job).start()))
                        .toList()
                        .stream()
                        .map(load -> load.join().load().state()))
                .containsOnly(LoadState.COMPLETED);
        assertThat(query("SELECT id FROM raw.t")).containsExactly("1");
    }

    @Override
    boolean loadsParquet(Path file) {
        return !file.endsWith("int96_from_spark.parquet");
    }

    @Test
    void aTimeBeforePostgresBeginsIsABadRow() {
        rig.copy(Needs.sharedData()
                        .resolve("parquet-testing/int96_from_spark.parquet")
                        .toString())
                .assertRefused("int96_from_spark.parquet row", "does not fit");
    }
}

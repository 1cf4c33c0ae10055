package dev.loadproof.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.testkit.TestDatabase;
import dev.loadproof.testkit.snowflake.TestSnowflake;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class SnowflakeLoaderIT extends LoaderContract {
    @Override
    TestDatabase engine() {
        return new TestSnowflake();
    }

    @Override
    String spelled(String name) {
        return name.toUpperCase(Locale.ROOT);
    }

    @Test
    void aLoadThatIsOvertakenWhileStagedBeginsAgain() throws IOException {
        sql("CREATE TABLE raw.t (id int, unit text DEFAULT 'each')");
        String slow = file("slow.csv", "id\n1\n");
        String quick = file("quick.csv", "id,unit\n2,box\n");

        AtomicBoolean isFirstTry = new AtomicBoolean(true);
        Loaded overtaken = rig.load("files: '" + slow + "'", step -> {
            if (step.equals("writing") && isFirstTry.getAndSet(false)) {
                Loaded.counts(rig.copy(quick));
            }
        });
        assertThat(Loaded.counts(overtaken)).isEqualTo("1 1 0 0 0 0");
        assertThat(query("SELECT id FROM raw.t ORDER BY id")).containsExactly("1", "2");
        assertThat(query("SELECT table_name FROM information_schema.tables WHERE table_name LIKE 'ROWS%'"))
                .isEmpty();
        rig.load("force: true, files: ['" + slow + "', '" + quick + "']")
                .assertRefused("slow.csv lacks the column", "default");
    }

    @TestFactory
    Stream<DynamicTest> theLawsHold() {
        return LoadLaws.on(engine(), 1, folder);
    }

    @Override
    boolean provesAtTheCommit() {
        return true;
    }

    @Override
    void defineTags() {
        sql("CREATE TAG IF NOT EXISTS governance.public.team", "CREATE TAG IF NOT EXISTS governance.public.pii");
    }

    @Override
    boolean loadsParquet(Path file) {
        return file.getFileName()
                .toString()
                .matches("(alltypes_plain|binary|int64_decimal|list_columns|nested_maps|single_nan)[.].*");
    }
}

package dev.loadproof.load;

import dev.loadproof.testkit.TestDatabase;
import dev.loadproof.testkit.snowflake.TestSnowflake;
import java.nio.file.Path;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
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

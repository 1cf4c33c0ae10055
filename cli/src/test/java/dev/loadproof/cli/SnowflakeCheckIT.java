package dev.loadproof.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.testkit.TestDatabase;
import dev.loadproof.testkit.snowflake.TestSnowflake;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Only on a real account does this say anything of Snowflake; on the stand-in it shows that the self-check runs. */
class SnowflakeCheckIT {
    @Test
    void ourAssumptionsHold(@TempDir Path folder) {
        TestDatabase snowflake = new TestSnowflake();
        String url = snowflake.newDatabase(folder);
        snowflake.execute(
                url,
                "CREATE TABLE a (id int, \"odd, one\" varchar(3) NOT NULL, at timestamp_ltz, PRIMARY KEY (id))",
                "INSERT INTO a VALUES (1, 'x', NULL)");
        CommandResult result = CommandResult.of(List.of("check", "--connection", "wh=" + url));
        assertThat(result.status()).as(result.out()).isZero();
        assertThat(result.out())
                .contains(
                        "hashes tell values apart",
                        "at a point in time",
                        "VECTOR, DECFLOAT, 1000 days",
                        "DYNAMIC TABLES",
                        "agrees with the information schema",
                        "masks that tags bring");
    }
}

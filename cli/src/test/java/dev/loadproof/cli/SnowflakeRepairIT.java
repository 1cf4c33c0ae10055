package dev.loadproof.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.model.reference.Database;
import dev.loadproof.testkit.snowflake.TestSnowflake;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.Warehouses;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The scripts for Snowflake, on the stand-in. It logs their statements for .ci/parse_snowflake_sql.py. */
class SnowflakeRepairIT {
    private final TestSnowflake snowflake = new TestSnowflake();

    /** No literal or comment of a script has a line that ends in a semicolon. */
    private static void apply(String url, String script) {
        try (Warehouses warehouses = Warehouses.forLoading(List.of(new Database("wh", url, null, null)));
                Session session = warehouses.get("wh").read()) {
            Stream.of(script.replaceAll("(?m)^ *--.*\n", "").split(";\n")).forEach(session::update);
        }
    }

    @Test
    void everyTypeIsRepairedWithLiteralsAndWithinTheAccount(@TempDir Path folder) {
        String url = snowflake.newDatabase(folder);
        Repairs repairs = new Repairs(Map.of("wh", url, "other", url));
        Specimens.Table table = Specimens.ofEveryValue(new Specimens("snowflake").types, 0);
        Random random = new Random(20261226);
        Consumer<List<String>> sql = statements -> snowflake.execute(url, statements.toArray(String[]::new));
        sql.accept(List.of("CREATE SCHEMA a", "CREATE SCHEMA b"));
        sql.accept(table.createdAs("a.t"));
        sql.accept(RepairLawTest.untidy("a.t", random));
        sql.accept(List.of("UPDATE a.t SET c4 = 'a &name; <% b %>' WHERE id = 7"));

        for (List<String> mode : List.of(List.of("other:a.t", "--key=id"), List.of("wh:a.t", "--no-key"))) {
            sql.accept(List.of("DROP TABLE IF EXISTS b.t"));
            sql.accept(Specimens.ofEveryValue(table.types(), 1).createdAs("b.t"));
            sql.accept(List.of(
                    "DELETE FROM b.t WHERE id < 4",
                    "INSERT INTO b.t SELECT * FROM a.t WHERE id = 9 UNION ALL SELECT * FROM a.t WHERE id = 9"));

            String script = repairs.script(mode.get(0), "wh:b.t", mode.get(1));
            apply(url, script);
            apply(url, script);

            assertThat(script)
                    .contains(mode.get(0).startsWith("wh") ? "Set-based" : "Literal values")
                    .doesNotContain("&name", "<%");
            repairs.assertMatch(mode.get(0), "wh:b.t", mode.get(1));
        }
    }
}

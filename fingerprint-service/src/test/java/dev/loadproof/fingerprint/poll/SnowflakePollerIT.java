package dev.loadproof.fingerprint.poll;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.loadproof.testkit.snowflake.LoopbackSnowflake;
import dev.loadproof.testkit.snowflake.Reply;
import dev.loadproof.testkit.snowflake.TestSnowflake;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SnowflakePollerIT {
    private final TestSnowflake engine = new TestSnowflake();
    private String url;
    private PollRig rig;

    @BeforeEach
    void start(@TempDir Path folder) {
        url = engine.newDatabase(folder);
        engine.execute(
                url,
                "CREATE SCHEMA a",
                "CREATE SCHEMA b",
                "CREATE TABLE a.t (id int)",
                "CREATE TABLE b.t (id int)",
                "CREATE TABLE a.u (id int)",
                "CREATE TABLE public.base (id int)",
                "CREATE VIEW b.u AS SELECT id FROM public.base");
        rig = new PollRig(Map.of("wh", url), "twins: {source: 'wh:a.*', target: 'wh:b.*'}");
    }

    @AfterEach
    void stop() {
        Stream.ofNullable(rig).forEach(PollRig::close);
        TestSnowflake.loopback().reset();
    }

    private static LoopbackSnowflake scripted() {
        assumeFalse(TestSnowflake.isLive(), "a real account cannot be scripted");
        TestSnowflake.loopback().reset();
        return TestSnowflake.loopback();
    }

    private Survey survey() {
        return new Survey(rig.config.pairsByName().get("twins"), rig.warehouses);
    }

    @Test
    void eachKindOfChangeGetsOneCheckOfItsTable() {
        assertThat(rig.checkedWithin(3)).containsExactly("wh:B.T", "wh:B.U");
        for (String change : List.of(
                "CREATE OR REPLACE TABLE b.t (id int)",
                "INSERT INTO a.t VALUES (1)",
                "UPDATE a.t SET id = 2",
                "DROP TABLE b.t")) {
            engine.execute(url, change);
            assertThat(rig.checkedWithin(3)).as(change).containsExactly("wh:B.T");
        }
        rig.restartAfter(() -> engine.execute(url, "INSERT INTO public.base VALUES (1)"));
        assertThat(rig.checked()).containsExactly("wh:B.U");
    }

    @Test
    void aPollOfThousandsOfTablesTakesFewStatementsAndNoneThatWakesAWarehouse() {
        survey();
        LoopbackSnowflake server = scripted();
        server.script(
                "SHOW OBJECTS IN SCHEMA",
                4,
                sql -> Reply.shown(
                        List.of("schema_name", "name", "kind", "rows", "retention_time", "created_on"),
                        IntStream.range(0, 2500)
                                .mapToObj(i ->
                                        List.of(sql.contains("\"A\"") ? "A" : "B", "T" + i, "TABLE", 1, "1", "then"))
                                .toList()));
        server.script("LAST_CHANGE", 5, sql -> {
            List<String> calls = Pattern.compile("T\\d+")
                    .matcher(sql)
                    .results()
                    .map(call -> "C" + call.start())
                    .toList();
            return Reply.shown(calls, List.of(calls));
        });

        Survey survey = survey();

        assertThat(survey.twins()).hasSize(2500);
        assertThat(survey.blindSpots()).isEmpty();
        assertThat(server.queries(""))
                .hasSize(11)
                .allMatch(query -> query.sql().matches("SHOW .*|SELECT SYSTEM[$](?!.*(FROM|UNION)).*"));
    }

    @Test
    void aRefusedTableIsNamedAndNotAskedForAtEveryPoll() {
        LoopbackSnowflake server = scripted();
        server.script("LAST_CHANGE.*\"B\".\"U\"", 99, sql -> Reply.error(3001, "42501", "Insufficient privileges"));
        assertThat(survey().blindSpots()).singleElement().asString().contains("wh:B.U: Snowflake refuses");

        server.reset();
        assertThat(survey().blindSpots()).hasSize(1);
        assertThat(server.queries("LAST_CHANGE")).hasSize(1);
    }
}

package dev.loadproof.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.comparison.fingerprint.Fingerprinter;
import dev.loadproof.config.Setting;
import dev.loadproof.model.ComparisonRef;
import dev.loadproof.model.ComparisonSpec;
import dev.loadproof.model.FingerprintSettings;
import dev.loadproof.model.Pin;
import dev.loadproof.model.Role;
import dev.loadproof.model.ScanRequest;
import dev.loadproof.model.option.TableOptions;
import dev.loadproof.model.outcome.Outcome;
import dev.loadproof.model.outcome.StageResult;
import dev.loadproof.model.reference.Database;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.report.result.Result;
import dev.loadproof.testkit.snowflake.LoopbackSnowflake;
import dev.loadproof.testkit.snowflake.Reply;
import dev.loadproof.warehouse.PartitionSql;
import dev.loadproof.warehouse.Relation;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.Warehouses;
import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Kind;
import dev.loadproof.warehouse.types.Operand;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Log-ins, locks and points in time, where Snowflake is less obliging than it might be. */
class SnowflakeSessionsIT {
    @TempDir
    Path folder;

    private ScriptedAccount account;

    @BeforeEach
    void twoEqualTables() {
        account = new ScriptedAccount(folder);
        account.sql(
                "CREATE TABLE a (id int, day date)",
                "CREATE TABLE b (id int NOT NULL, day date, PRIMARY KEY (id))",
                "INSERT INTO a VALUES (1, '2026-01-01')",
                "INSERT INTO b VALUES (1, '2026-01-01')");
        account.server.reset();
    }

    @AfterEach
    void forgetScripts() {
        Optional.ofNullable(account).ifPresent(ScriptedAccount::close);
    }

    @Test
    void anyRefusalOfThePastFallsBackToThePresent() {
        account.server.script("AT \\(", 9, sql -> Reply.error(91941, "22000", "Time travel is not supported here."));
        Result result = account.compare("a", "b", "");
        assertThat(result.verdict()).isEqualTo("MATCH");
        assertThat(result.warnings()).anyMatch(warning -> warning.contains("as they are now"));
    }

    @Test
    void aViewIsReadAtTheSamePointAsATable() {
        account.sql("CREATE VIEW v AS SELECT * FROM a");
        account.server.script("HASH_AGG", 1, sql -> {
            account.sql("INSERT INTO a VALUES (2, NULL)");
            return null;
        });
        Result result = account.compare("a", "v", "");
        assertThat(List.of(result.verdict(), result.scope().pinned())).containsExactly("MATCH", true);
    }

    @Test
    void aStatementThatAnchorsNothingGivesWayToItsTime() {
        account.sql("CREATE TABLE c (id int)");
        Pin pin = new Pin(
                account.server.queries("CREATE TABLE c").get(0).id(),
                account.server.account().now(),
                false);
        account.sql("INSERT INTO b VALUES (2, NULL)");
        List<StageResult> results = new ArrayList<>();
        try (Warehouses warehouses = warehouses()) {
            ComparisonSpec spec = ComparisonSpec.of(
                            TableReference.parse("wh:PUBLIC.A"),
                            TableReference.parse("wh:PUBLIC.B"),
                            TableOptions.of(Map.of()))
                    .pinned(Role.TARGET, pin);
            new Fingerprinter(warehouses, FingerprintSettings.read(Setting.of("", "", null)))
                    .fingerprint(
                            List.of(new ScanRequest(
                                    new ComparisonRef("c", "r", null, "a", "b", null, null, 1), spec, 1)),
                            ref -> false,
                            results::addAll);
        }
        assertThat(results).singleElement().isInstanceOf(Outcome.Match.class);
    }

    private Warehouses warehouses() {
        return Warehouses.forReading(List.of(new Database("wh", account.url, null, null)));
    }

    @Test
    void selectsAThousandDays() {
        try (Warehouses warehouses = warehouses();
                Session session = warehouses.get("wh").read()) {
            PartitionSql by = new PartitionSql(session.dialect(), Operand.of("day", ColumnType.of(Kind.DATE, "DATE")));
            List<String> days = LocalDate.of(2026, 1, 1)
                    .datesUntil(LocalDate.MAX)
                    .limit(PartitionSql.MOST_VALUES)
                    .map(LocalDate::toString)
                    .toList();
            assertThat(session.count("a WHERE " + by.among(days).orElseThrow())).isOne();
        }
    }

    @Test
    void aProvedMergeLogsInOnceAndTakesFewStatements() {
        Workspace work = new Workspace(folder);
        account.loaded("merge", "wh:b", work.file("1.csv", "id,day\n7,\n8,\n9,\n"), "--key", "id");
        assertThat(account.server.logins()).hasSize(1);
        assertThat(statements()).as("with the creation of the ledger").hasSizeLessThanOrEqualTo(35);
        account.server.reset();

        JsonNode load =
                account.loaded("merge", "wh:b", work.file("2.csv", "id,day\n1,2026-01-02\n2,\n3,\n"), "--key", "id");

        assertThat(List.of(
                        load.path("rowsInserted").asInt(),
                        load.path("rowsUpdated").asInt()))
                .containsExactly(2, 1);
        assertThat(account.server.logins()).hasSize(1);
        assertThat(statements()).hasSizeLessThanOrEqualTo(25).noneMatch(sql -> sql.contains(";"));
        assertThat(account.server.queries("MERGE INTO"))
                .allSatisfy(query -> assertThat(query.parameters())
                        .containsKey("QUERY_TAG")
                        .doesNotContainKey("STATEMENT_TIMEOUT_IN_SECONDS"));
        assertThat(account.server.queries("HASH("))
                .singleElement()
                .matches(proof -> proof.sql().contains("EXISTS"), "looks its rows up by their key");
        assertThat(account.server.openSessions()).isZero();
    }

    private List<String> statements() {
        return account.server.queries("").stream()
                .map(LoopbackSnowflake.Query::sql)
                .toList();
    }

    @Test
    void askingAboutATableWakesNoWarehouse() {
        assertThat(account.run("load", "exists", "wh:a").status()).isZero();
        assertThat(account.run("load", "columns", "wh:b").out()).contains("DAY");
        assertThat(account.run("compare", "wh:a", "wh:b", "--estimate").status())
                .isZero();
        assertThat(statements())
                .allMatch(sql -> sql.matches("(?s)(ALTER SESSION|SHOW|DESCRIBE|EXPLAIN|SELECT SYSTEM[$]).*"));
    }

    @Test
    void aRefusedDefinitionCostsFewStatementsAndKeysNone() {
        List<String> names = IntStream.range(10, 50).mapToObj(i -> "T" + i).toList();
        account.sql(names.stream()
                .map(name -> "CREATE TABLE " + name + " (id int, PRIMARY KEY (id))")
                .toArray(String[]::new));
        List<TableReference> tables = names.stream()
                .map(name -> TableReference.parse("wh:PUBLIC." + name))
                .toList();
        Function<String, Reply> refusal = sql -> Reply.error(3001, "42501", "Insufficient privileges");
        try (Warehouses warehouses = warehouses()) {
            account.server.script("GET_DDL[^)]*T33", 99, refusal);
            List<Relation> described = warehouses.get("wh").describe(tables);
            assertThat(described).allMatch(table -> table.primaryKey().equals(List.of("ID")));
            assertThat(described).filteredOn(table -> !table.unseen().isEmpty()).hasSize(1);
            assertThat(account.server.queries("GET_DDL")).hasSizeLessThan(names.size() / 2);
            assertThat(account.server.queries("SHOW PRIMARY KEYS")).hasSize(1);

            account.server.reset();
            account.server.script("GET_DDL", 99, refusal);
            account.server.script(
                    "DATABASES LIKE",
                    9,
                    sql -> Reply.shown(
                            List.of("name", "kind"), List.of(List.of(account.database(), "IMPORTED DATABASE"))));
            assertThat(warehouses.get("wh").describe(tables))
                    .noneMatch(table -> table.unseen().isEmpty());
            assertThat(account.server.queries("GET_DDL")).as("in a share").hasSize(2);
        }
    }

    @Test
    void aRecreationThatFailsLeavesNoTrace() {
        String file = new Workspace(folder).file("b.csv", "other\n2\n");
        String[] load = {"load", "copy", "wh:b", file, "--full-refresh", "--recreate", "--load-id", "same"};
        for (String failing : List.of("INSERT INTO \\S*LOAD_FILES", " CLONE ")) {
            account.server.script(failing, 1, sql -> Reply.error(3001, "42501", "Insufficient privileges"));
            account.run(load).assertRefused("Insufficient privileges", "Nothing was loaded");
            assertThat(account.query("SELECT id FROM b UNION ALL SELECT count(*) FROM _loadproof.loads"))
                    .containsExactly("1", "0");
            assertThat(account.query("SELECT table_name FROM information_schema.tables"))
                    .containsExactlyInAnyOrder("A", "B", "TABLES", "LOADS", "LOAD_FILES");
        }
        assertThat(account.run(load).only().verdict()).isEqualTo("MATCH");
        assertThat(account.query("SELECT other FROM b")).containsExactly("2");
    }

    @Test
    void aFullQueueForALockIsWorthAnotherTry() {
        account.server.script(
                "MERGE INTO",
                99,
                sql -> Reply.error(625, "57014", "The number of waiters for this lock exceeds the limit."));
        account.run("load", "copy", "wh:b", new Workspace(folder).file("b.csv", "id\n2\n"))
                .assertRefused("waiting for a table's lock", "safe to run the load again");
    }

    /** The start of a command, and then what the driver's cloud clients do during a PUT. */
    static final class LoggingInTheDriver {
        public static void main(String[] arguments) throws ReflectiveOperationException {
            Main.prepareProcess(List.of("load"));
            Class.forName("net.snowflake.client.jdbc.internal.org.slf4j.LoggerFactory")
                    .getMethod("getLogger", String.class)
                    .invoke(null, "any");
        }
    }

    @Test
    void theDriversOwnLoggingStartsQuietly() throws IOException, InterruptedException {
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        LoggingInTheDriver.class.getName())
                .redirectErrorStream(true)
                .start();
        assertThat(new String(process.getInputStream().readAllBytes(), UTF_8)).isEmpty();
        assertThat(process.waitFor()).isZero();
    }
}

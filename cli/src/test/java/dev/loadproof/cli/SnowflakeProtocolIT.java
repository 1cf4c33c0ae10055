package dev.loadproof.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.model.reference.Database;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.report.result.Result;
import dev.loadproof.testkit.snowflake.LoopbackSnowflake;
import dev.loadproof.testkit.snowflake.Reply;
import dev.loadproof.warehouse.Listing;
import dev.loadproof.warehouse.Warehouses;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** What the documentation says Snowflake may answer, replayed to the real driver. */
class SnowflakeProtocolIT {
    @TempDir
    Path folder;

    private ScriptedAccount account;
    private LoopbackSnowflake server;
    private String url;

    @BeforeEach
    void twoEqualTables() {
        account = new ScriptedAccount(folder);
        server = account.server;
        url = account.url;
        account.sql(
                "CREATE TABLE a (id int, v text, PRIMARY KEY (id))",
                "CREATE TABLE b (id int, v text)",
                "INSERT INTO a VALUES (1, 'x')",
                "INSERT INTO b VALUES (1, 'x')");
        server.reset();
    }

    @AfterEach
    void forgetScripts() {
        Optional.ofNullable(account).ifPresent(ScriptedAccount::close);
    }

    /** Parsed, inserted, updated, skipped, rejected and deleted, of a load that was proved. */
    private static String counts(CommandResult result) {
        assertThat(result.status()).as(result.err() + result.out()).isZero();
        JsonNode load = result.json().path("load");
        load.path("files")
                .forEach(file -> assertThat(Stream.of("Inserted", "Updated", "Skipped", "Rejected")
                                .mapToLong(count -> file.path("rows" + count).asLong())
                                .sum())
                        .isEqualTo(file.path("rowsParsed").asLong()));
        return Stream.of("Parsed", "Inserted", "Updated", "Skipped", "Rejected", "Deleted")
                .map(count -> load.path("rows" + count).asString())
                .collect(joining(" "));
    }

    @Test
    void tagsPinsAndLimitsEveryQueryAndKeepsItsId() {
        Result result = account.compare("a", "b", "{time-limit: 90s, role: auditor}");
        LoopbackSnowflake.Query query = server.queries("HASH_AGG").get(0);
        assertThat(query.sql()).contains("AT (TIMESTAMP =>", "count(*)");
        assertThat(query.role()).isEqualTo("AUDITOR");
        assertThat(query.parameters())
                .containsEntry("STATEMENT_TIMEOUT_IN_SECONDS", "90")
                .containsEntry("TIMEZONE", "UTC")
                .containsEntry("QUERY_TAG", "{\"application\":\"loadproof\",\"runId\":\"" + result.runId() + "\"}");
        assertThat(List.of(result.queryIds(), result.key(), result.scope().pinned()))
                .containsExactly(List.of(query.id()), List.of("ID"), true);
        assertThat(server.openSessions()).isZero();
    }

    @Test
    void theDiffReadsWhatTheFingerprintRead() {
        account.sql("UPDATE b SET v = 'y'");
        server.script("DESCRIBE TABLE", 99, sql -> {
            if (!server.queries("HASH_AGG").isEmpty()
                    && server.queries("UPDATE b SET v = 'x'").isEmpty()) {
                account.sql("UPDATE b SET v = 'x'");
            }
            return null;
        });
        assertThat(account.compare("a", "b", ""))
                .extracting(Result::verdict, Result::rows)
                .containsExactly("MISMATCH", new Result.Rows(1, 1, 0, 0, 1, 0, 0, true));
        assertThat(account.query("SELECT v FROM b")).containsExactly("x");
    }

    @Test
    void aMaskedColumnIsNoProof() {
        server.account().mask(account.named("B"), "V");
        Result result = account.compare("a", "b", "");
        assertThat(result.verdict()).isEqualTo("UNPROVEN");
        assertThat(result.warnings()).anyMatch(warning -> warning.contains("masking policy may hide the values of V"));
        assertThat(account.compare("a", "b", "{exclude: v}").verdict()).isEqualTo("MATCH");
    }

    @Test
    void logsInAgainWhenASessionHasExpiredAndRidesOutA503() {
        try (Warehouses warehouses = Warehouses.forReading(List.of(new Database("wh", url, null, null)))) {
            warehouses.get("wh").list(null);
            server.expireSessions();
            server.script("SCHEMAS", 1, sql -> Reply.http(503));
            assertThat(warehouses.get("wh").list(null).size()).isEqualTo(2);
            assertThat(server.logins()).hasSize(2);
        }
    }

    @Test
    void aTimeLimitAbortsTheQuery() {
        server.hang("HASH_AGG");
        assertThat(account.compare("a", "b", "{time-limit: 500ms}").error()).contains("time limit");
        assertThat(server.aborts()).isPositive();
    }

    @Test
    void readsAWholeCatalogDespiteItsCaps() {
        int tables = 12_000;
        IntFunction<String> name = i -> "T" + (100_000 + i);
        Function<String, Reply> tooMuch =
                sql -> Reply.error(90030, "22000", "Information schema query returned too much data.");
        server.script("INFORMATION_SCHEMA.TABLES", 99, tooMuch);
        server.script(
                "SHOW OBJECTS",
                9,
                sql -> Reply.shown(
                        List.of("schema_name", "name", "kind", "rows", "retention_time"),
                        IntStream.range(sql.contains(" FROM ") ? 10_000 : 0, sql.contains(" FROM ") ? tables : 10_000)
                                .mapToObj(i -> List.of("PUBLIC", name.apply(i), "TABLE", 1, "1"))
                                .toList()));
        server.script("INFORMATION_SCHEMA.COLUMNS", 999, sql -> {
            List<String> asked = Pattern.compile("T1\\d{5}")
                    .matcher(sql)
                    .results()
                    .map(MatchResult::group)
                    .toList();
            return asked.size() > 300
                    ? tooMuch.apply(sql)
                    : Reply.shown(
                            List.of("T", "C", "N", "D", "S", "P", "F"),
                            asked.stream()
                                    .flatMap(table -> IntStream.range(0, 40)
                                            .mapToObj(
                                                    column -> List.of(table, "C" + column, "YES", "NUMBER", 38, 0, -1)))
                                    .toList());
        });
        server.script(
                "GET_DDL",
                999,
                sql -> Reply.shown(
                        List.of("QUESTION", "DDL"),
                        Pattern.compile("(\\d+) AS QUESTION, GET_DDL")
                                .matcher(sql)
                                .results()
                                .map(question -> List.of(question.group(1), "create or replace TABLE T (C NUMBER);"))
                                .toList()));
        try (Warehouses warehouses = Warehouses.forReading(List.of(new Database("wh", url, null, null)))) {
            List<Listing.Entry> listed = warehouses.get("wh").list(null).matching(TableReference.parse("wh:public.*"));
            assertThat(listed).hasSize(tables);
            assertThat(
                            warehouses
                                    .get("wh")
                                    .describe(listed.stream()
                                            .limit(5000)
                                            .map(Listing.Entry::table)
                                            .toList())
                                    .stream()
                                    .mapToInt(relation -> relation.columns().size())
                                    .sum())
                    .isEqualTo(200_000);
        }
    }

    @Test
    void aNamedKeyThatIsMissingIsAnErrorAndNoSecretIsQuoted() {
        assertThat(new Rig(Map.of("wh", url + "&private_key_file=/no/such.p8"))
                        .compare("wh:a", "wh:b", "")
                        .error())
                .contains("/no/such.p8", "does not exist");
        assertThat(server.logins()).isEmpty();
        assertThat(new Rig(Map.of("wh", url.replace("right-password", "wrong-password")))
                        .compare("wh:a", "wh:b", "")
                        .error())
                .contains("Incorrect username")
                .doesNotContain("wrong-password");
    }

    @Test
    void aPrivateKeyTakesPrecedenceOverThePassword() throws Exception {
        KeyPairGenerator keys = KeyPairGenerator.getInstance("RSA");
        keys.initialize(2048);
        String file = new Workspace(folder)
                .file(
                        "key.p8",
                        "-----BEGIN PRIVATE KEY-----\n"
                                + Base64.getMimeEncoder(64, new byte[] {'\n'})
                                        .encodeToString(keys.generateKeyPair()
                                                .getPrivate()
                                                .getEncoded())
                                + "\n-----END PRIVATE KEY-----\n");
        assertThat(new Rig(Map.of("wh", url + "&private_key_file=" + file))
                        .compare("wh:a", "wh:b", "")
                        .verdict())
                .isEqualTo("MATCH");
        assertThat(server.logins().get(0).path("AUTHENTICATOR").asString()).isEqualTo("SNOWFLAKE_JWT");
    }

    @Test
    void estimatesFromThePlan() {
        assertThat(account.run("compare", "wh:a", "wh:b", "--estimate")
                        .json()
                        .path("estimate")
                        .path("bytes")
                        .asLong())
                .isEqualTo(8192);
        assertThat(server.queries("HASH")).isEmpty();
    }

    private void bucket() {
        Workspace work = new Workspace(folder);
        work.file("bucket/in/a.csv", "id,v\n2,y\n3,z\n");
        work.file("bucket/in/a.csv.bak", "id,v\n9,old\n");
        work.file("bucket/json/b.json", "{\"k\": 4, \"body\": {\"v\": \"w\"}}\n");
        work.file("bucket/odd/c.csv", "id,v\n5.5,x\n6,y\n");
        server.account().bucket("s3://bucket/", folder.resolve("bucket"));
    }

    private CommandResult fromBucket(String path, String... flags) {
        return account.run(Stream.concat(
                        Stream.of("load", "copy", "wh:b", "s3://bucket/" + path, "--storage-integration", "lake"),
                        Stream.of(flags))
                .toArray(String[]::new));
    }

    @Test
    void loadsFromABucketAndFromAStage() {
        bucket();
        assertThat(counts(fromBucket("in/a.csv", "--metadata"))).isEqualTo("2 2 0 0 0 0");
        assertThat(counts(fromBucket("in/a.csv"))).isEqualTo("0 0 0 0 0 0");
        assertThat(server.queries("MATCH_BY_COLUMN_NAME"))
                .as("one for the load, and one to prove the skipped file")
                .hasSize(2);
        account.sql("CREATE STAGE landing URL = 's3://bucket/'", "CREATE FILE FORMAT lines TYPE = JSON");
        assertThat(counts(account.run(
                        "load",
                        "merge",
                        "wh:b",
                        "@landing/json",
                        "--key",
                        "id",
                        "--stage-format",
                        "lines",
                        "--column",
                        "id=$1:k::int",
                        "--column",
                        "v=$1:body.v::varchar")))
                .isEqualTo("1 1 0 0 0 0");
        fromBucket("odd/").assertRefused("c.csv row 1, column \"ID\"");
        assertThat(counts(fromBucket(
                        "odd/*.csv",
                        "--on-error",
                        "continue",
                        "--rejects",
                        folder.resolve("r.csv").toString())))
                .isEqualTo("2 1 0 0 1 0");
        assertThat(account.query("SELECT v FROM b ORDER BY id")).containsExactly("x", "y", "z", "w", "y");
    }

    @Test
    void aPartialOrEmptyCopyLoadsNothingAndPassesNoValueOn() {
        bucket();
        server.script(
                "COPY INTO",
                1,
                sql -> Reply.copied(List.of(Arrays.asList(
                        "s3://bucket/in/a.csv",
                        "PARTIALLY_LOADED",
                        2,
                        1,
                        "Numeric value 'secret' is not recognized",
                        3,
                        "ID"))));
        CommandResult partial = fromBucket("in/a.csv");
        partial.assertRefused("line 3", "1 of its 2 rows");
        assertThat(partial.only().error()).doesNotContain("secret");
        server.script("COPY INTO", 1, sql -> Reply.copied(List.of()));
        fromBucket("in/a.csv").assertRefused("found no file");
        assertThat(account.query("SELECT id FROM b")).containsExactly("1");
    }

    @Test
    void leavesInheritedAndForeignTagsAlone() {
        account.sql(
                "CREATE TAG governance.public.team",
                "CREATE TAG governance.public.pii",
                "CREATE TAG other.public.owner",
                "ALTER TABLE b SET TAG other.public.owner = 'x'",
                "ALTER TABLE b SET TAG governance.public.team = 'old'");
        server.account().applyTag(account.named("B"), "V", "GOVERNANCE.PUBLIC.PII", "name", "CLASSIFIED");
        assertThat(account.run(
                                "load",
                                "sync-tags",
                                "wh:b",
                                "--structure",
                                new Workspace(folder).file("s.yml", "tags: {}"))
                        .json()
                        .path("tags")
                        .toString())
                .isEqualTo("{\"OTHER.PUBLIC.OWNER\":\"x\"}");
        assertThat(server.queries("UNSET TAG")).hasSize(1);
    }
}

package dev.loadproof.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.report.result.Result;
import dev.loadproof.testkit.snowflake.Account;
import dev.loadproof.testkit.snowflake.Reply;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a policy hides is neither proved nor lost. */
class SnowflakePoliciesIT {
    @TempDir
    Path folder;

    private ScriptedAccount account;

    @BeforeEach
    void aTag() {
        account = new ScriptedAccount(folder);
        account.sql("CREATE TAG governance.public.masking", "CREATE TAG governance.public.team");
        account.server.account().maskThrough("GOVERNANCE.PUBLIC.MASKING");
    }

    @AfterEach
    void forgetScripts() {
        Optional.ofNullable(account).ifPresent(ScriptedAccount::close);
    }

    private void tables(String... names) {
        account.sql(Stream.of(names)
                .flatMap(name -> Stream.of(
                        "CREATE TABLE " + name + " (id int, v text)",
                        "INSERT INTO " + name + " VALUES (1, 'x'), (1, 'y'), (2, 'z')"))
                .toArray(String[]::new));
    }

    /** Each table of the schema against itself. */
    private Map<String, String> verdicts(String schema, String role, boolean visibleRowsOnly) {
        return new Rig(Map.of("wh", account.url, "same", account.url))
                        .run(Map.of(
                                "source",
                                "wh:" + schema + ".*",
                                "target",
                                "same:" + schema + ".*",
                                "role",
                                role,
                                "visible-rows-only",
                                visibleRowsOnly))
                        .stream()
                        .collect(
                                Collectors.toMap(result -> result.source().replaceFirst(".*[.]", ""), Result::verdict));
    }

    private List<String> matching(String schema, String role, boolean visibleRowsOnly) {
        Map<String, String> verdicts = verdicts(schema, role, visibleRowsOnly);
        assertThat(verdicts.values()).isSubsetOf("MATCH", "UNPROVEN");
        return verdicts.keySet().stream()
                .filter(table -> verdicts.get(table).equals("MATCH"))
                .toList();
    }

    @Test
    void whatIsOrMayBeHiddenIsNoProof() {
        tables("plain", "masked", "filtered", "tagged", "masked_by_tag");
        account.sql(
                "CREATE TABLE worded (\"ROW ACCESS POLICY\" int, policy_id int)",
                "ALTER TABLE tagged SET TAG governance.public.team = 'x'",
                "ALTER TABLE masked_by_tag MODIFY COLUMN v SET TAG governance.public.masking = 'x'",
                "CREATE VIEW on_plain AS SELECT * FROM plain",
                "CREATE VIEW on_masked AS SELECT * FROM masked",
                "CREATE VIEW renaming AS SELECT id, upper(v) AS w FROM on_masked",
                "CREATE VIEW on_filtered AS SELECT * FROM filtered",
                "CREATE SECURE VIEW secured AS SELECT * FROM plain",
                "CREATE VIEW on_secured AS SELECT * FROM secured");
        account.server.account().mask(account.named("MASKED"), "V");
        account.server.account().showOnly(account.named("FILTERED"), "id = 0");
        assertThat(matching("public", "owner", false))
                .containsExactlyInAnyOrder("PLAIN", "WORDED", "ON_PLAIN", "TAGGED");
        assertThat(matching("public", Account.READER, false)).containsExactlyInAnyOrder("PLAIN", "WORDED", "ON_PLAIN");
        assertThat(verdicts("public", "owner", true).entrySet())
                .filteredOn(table -> !table.getValue().equals("MATCH"))
                .extracting(Map.Entry::getKey)
                .containsExactlyInAnyOrder("MASKED", "MASKED_BY_TAG", "ON_MASKED");
        String then = account.server.account().now().toString();
        assertThat(account.run("compare", "wh:filtered@" + then, "wh:filtered").out())
                .contains("UNPROVEN", "row access policy", "visible-rows-only");
    }

    @Test
    void aViewWhoseTablesAreNotNamedIsNoProof() {
        tables("masked");
        account.server.account().mask(account.named("MASKED"), "V");
        account.sql("CREATE VIEW above AS SELECT * FROM masked", "CREATE VIEW constant AS SELECT 1 AS id");
        account.server.script("GET_OBJECT_REFERENCES", 99, sql -> Reply.shown(List.of("QUESTION"), List.of()));
        assertThat(matching("public", Account.READER, false)).containsExactly("CONSTANT");
    }

    @Test
    void aTagOnTheSchemaOrTheDatabaseMasksItsTables() {
        account.sql("CREATE SCHEMA s");
        tables("s.a", "b");
        account.sql("ALTER SCHEMA s SET TAG governance.public.masking = 'x'");
        assertThat(verdicts("s", Account.READER, false)).isEqualTo(Map.of("A", "UNPROVEN"));
        assertThat(verdicts("s", Account.READER, true)).isEqualTo(Map.of("A", "MATCH"));
        account.sql("ALTER DATABASE " + account.database() + " SET TAG governance.public.masking = 'x'");
        assertThat(verdicts("public", "owner", true)).isEqualTo(Map.of("B", "UNPROVEN"));
    }

    @Test
    void anOptionsOwnQueryMayReadWhatIsHidden() {
        tables("a", "b", "masked", "filtered");
        account.server.account().mask(account.named("MASKED"), "V");
        account.server.account().showOnly(account.named("FILTERED"), "id = 0");
        account.sql(
                "CREATE VIEW plain_view AS SELECT * FROM b",
                "CREATE VIEW masked_view AS SELECT * FROM b",
                "CREATE VIEW above AS SELECT * FROM masked_view");
        account.server.account().mask(account.named("MASKED_VIEW"), "V");
        account.server.reset();
        assertThat(account.compare("a", "masked", "{where: id > 0, exclude: v}").verdict())
                .isEqualTo("MATCH");
        assertThat(account.server.queries("EXPLAIN")).isEmpty();
        assertThat(Stream.of("plain_view", "masked", "filtered", "public.masked_view", "above")
                        .map(table -> account.compare("a", "b", "{where: v IN (SELECT v FROM " + table + ")}")
                                .verdict()))
                .containsExactly("MATCH", "UNPROVEN", "UNPROVEN", "UNPROVEN", "UNPROVEN");
        account.run("load", "copy-column", "wh:masked", "v", "w").assertRefused("has a masking policy");
    }

    @Test
    void aLoadNeitherDeletesNorRepeatsHiddenRows() {
        tables("t");
        String file = new Workspace(folder).file("t.csv", "id,v\n2,new\n");
        account.server.account().showOnly(account.named("T"), "id = 1");
        account.run("load", "copy", "wh:t", file, "--key", "id", "--deduplicate")
                .assertRefused("hides rows from this role");
        account.run("load", "merge", "wh:t", file, "--key", "id").assertRefused("hides rows from this role");
        account.run("load", "copy", "wh:t", file, "--full-refresh", "--recreate")
                .assertRefused("row access policy would be lost");
        account.server.account().showOnly(account.named("T"), "TRUE");
        assertThat(account.query("SELECT v FROM t ORDER BY v")).containsExactly("x", "y", "z");
        assertThat(account.run("load", "merge", "wh:t", file, "--key", "id")
                        .only()
                        .verdict())
                .isEqualTo("UNPROVEN");
        assertThat(account.query("SELECT v FROM t ORDER BY v")).containsExactly("new", "x", "y");
        String config = new Workspace(folder)
                .file("loadproof.yml", "pairs: {p: {source: 'wh:t', target: 'wh:u', visible-rows-only: true}}");
        account.loaded("merge", "wh:t", file, "--key", "id", "--config", config);
    }

    @Test
    void repeatsGoWhereNoPolicyHidesWhatDecides() {
        tables("filtered", "masked", "masked_key");
        account.sql("INSERT INTO filtered VALUES (1, 'y')");
        account.server.account().showOnly(account.named("FILTERED"), "TRUE");
        account.server.account().mask(account.named("MASKED"), "V");
        account.server.account().mask(account.named("MASKED_KEY"), "ID");
        String file = new Workspace(folder).file("t.csv", "id,v\n2,new\n");
        Function<String, CommandResult> load =
                table -> account.run("load", "copy", "wh:" + table, file, "--key", "id", "--deduplicate", "--force");
        for (String table : List.of("masked", "filtered")) {
            assertThat(account.server.queries("OVERWRITE INTO"))
                    .as("masks are not written back")
                    .isEmpty();
            Result proof = load.apply(table).only();
            assertThat(proof.verdict()).as(proof.error()).isEqualTo("UNPROVEN");
            assertThat(account.query("SELECT v FROM " + table + " ORDER BY id")).containsExactly("y", "new");
        }
        load.apply("masked_key").assertRefused("masks or may mask --key");
        account.sql("INSERT INTO masked VALUES (1, 'y'), (1, 'a')");
        load.apply("masked").assertRefused("would store its masks");
        assertThat(account.query("SELECT v FROM masked ORDER BY v")).containsExactly("a", "new", "y", "y");
    }

    @Test
    void aRecreatedTableKeepsItsTagsAndSettings() {
        account.sql(
                "CREATE TRANSIENT TABLE t (id int, v text)",
                "ALTER TABLE t MODIFY COLUMN v SET TAG governance.public.team = 'x'",
                "ALTER TABLE t SET DATA_RETENTION_TIME_IN_DAYS = 0",
                "ALTER TABLE t SET CHANGE_TRACKING = TRUE",
                "ALTER TABLE t CLUSTER BY (id)");
        Workspace work = new Workspace(folder);
        String file = work.file("t.csv", "id,v\n2,new\n");
        account.run("load", "copy", "wh:t", file, "--full-refresh", "--recreate")
                .assertRefused("GOVERNANCE.PUBLIC.TEAM on V");
        String structure = work.file("s.yml", "columns: {id: {type: integer}, v: {type: varchar, tags: {team: x}}}");
        account.loaded("copy", "wh:t", file, "--full-refresh", "--recreate", "--structure", structure);
        assertThat(account.server.queries("ALTER TABLE \"PUBLIC\".\"T_LOADPROOF_NEW\" "))
                .extracting(query -> query.sql().replaceFirst(".*_NEW\" ", ""))
                .contains("SET DATA_RETENTION_TIME_IN_DAYS = 0", "SET CHANGE_TRACKING = TRUE", "CLUSTER BY (ID)");
        assertThat(account.query("SELECT GET_DDL('TABLE', 't')").get(0)).contains("TRANSIENT TABLE", "WITH TAG");
    }
}

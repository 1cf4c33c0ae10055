package dev.loadproof.load.lineage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.configuration.Config;
import dev.loadproof.configuration.DatasetNames;
import dev.loadproof.configuration.DatasetNames.Dataset;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.Warehouses;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** None of these servers exists: matching goes by names, and connects to nothing. */
class OutputMatcherTest {
    private static final String CONFIG = """
        connections:
          shop: {url: "jdbc:postgresql://127.0.0.1:1/shop?password=secret", lineage-namespaces: ["postgres://db.invalid"]}
          erp: {url: "jdbc:postgresql://127.0.0.1:1,standby.invalid/erp"}
          duck: {url: "jdbc:duckdb:/nowhere/project/dev.duckdb"}
          my: {url: "jdbc:mariadb://my.invalid/crm"}
          ms: {url: "jdbc:sqlserver://ms.invalid\\\\main;encrypt=true;databaseName=hr"}
          ora: {url: "jdbc:oracle:thin:scott/t@ger@//ora.invalid:1522/books"}
          tera: {url: "jdbc:teradata://tera.invalid/PASSWORD=p@ss,DBS_PORT=1026"}
          red: {url: "jdbc:redshift://dw.abc123.eu-west-1.redshift.amazonaws.com:5439/dev"}
          sf: {type: snowflake, account: XY12345, database: prod}
          org: {url: "jdbc:snowflake://acme-main.privatelink.snowflakecomputing.com/?db=prod"}
        pairs:
          one: {source: "shop:raw.*", target: "erp:raw.*", exclude-tables: [tmp_*]}
          two: {source: "duck:raw.*", target: "my:crm.*"}
          three: {source: "ms:dbo.*", target: "ora:scott.*"}
          four: {source: "tera:raw.*", target: "red:raw.*"}
          five: {source: "sf:raw.*", target: "org:other.raw.*"}
        """;

    private static Config config;
    private static Warehouses warehouses;

    @BeforeAll
    static void read(@TempDir Path folder) throws IOException {
        config = Config.read(Files.writeString(folder.resolve("loadproof.yml"), CONFIG), List.of());
        // With no connection at all, a look at a catalog would fail, and a table in doubt counts as covered.
        warehouses = Warehouses.forReading(List.of());
    }

    @AfterAll
    static void close() {
        warehouses.close();
    }

    private static RunNote.Output output(Dataset... names) {
        return new RunNote.Output(List.of(names), RunNote.Change.UNSTATED);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
        postgres://127.0.0.1:1             | shop.raw.orders        | [shop:raw.orders]
        postgresql://LOCALHOST:1/          | ERP.RAW.Items          | [erp:raw.Items]
        postgres://localhost:1             | raw.orders             | [shop:raw.orders, erp:raw.orders]
        postgres://db.invalid:5432         | shop."raw"."Orders"    | [shop:raw.Orders]
        postgres://standby.invalid:5432    | erp.raw.v1.2           | [erp:raw."v1.2"]
        postgres://localhost:1             | shop.raw.*             | [shop:raw."*"]
        postgres://localhost:1             | dev.raw.orders         | []
        postgres://localhost:1             | shop.other.orders      | []
        postgres://localhost:1             | shop.raw.tmp_1         | []
        postgres://localhost:1             | shop.raw.              | []
        postgres://localhost:2             | shop.raw.orders        | []
        duckdb://dev.duckdb                | dev.raw.orders         | [duck:raw.orders]
        duckdb://../project/dev.duckdb     | dev.raw.orders         | [duck:raw.orders]
        duckdb:///nowhere/project/dev.duckdb | dev.raw.orders       | [duck:raw.orders]
        duckdb:///elsewhere/dev.duckdb     | dev.raw.orders         | []
        mysql://my.invalid:3306            | crm.leads              | [my:crm.leads]
        mssql://ms.invalid:1433            | hr.[dbo].[staff]       | [ms:dbo.staff]
        oracle://ora.invalid:1522          | books.SCOTT.EMP        | [ora:scott.EMP]
        teradata://tera.invalid:1026       | raw.orders             | [tera:raw.orders]
        redshift://dw.eu-west-1:5439       | dev.raw.orders         | [red:raw.orders]
        redshift://dw.abc123.eu-west-1.redshift.amazonaws.com:5439 | dev.raw.orders | [red:raw.orders]
        snowflake://xy12345.us-west-1.aws  | PROD.RAW.ORDERS        | [sf:raw.ORDERS]
        snowflake://xy12345.us-west-1.aws  | DEV.RAW.ORDERS         | []
        snowflake://acme-main              | other.raw.orders       | [org:other.raw.orders]
        snowflake://acme-main              | prod.raw.orders        | []
        file                               | /etc/raw.orders        | []
        """)
    void matchesByNamespaceAndName(String namespace, String name, String tables) {
        assertThat(new OutputMatcher(config, warehouses).tablesOf(output(new Dataset(namespace, name))))
                .hasToString(tables);
    }

    @Test
    void matchesBySymlink() {
        assertThat(new OutputMatcher(config, warehouses)
                        .tablesOf(output(
                                new Dataset("s3://lake", "orders"), new Dataset("mysql://my.invalid", "crm.orders"))))
                .hasToString("[my:crm.orders]");
    }

    @Test
    void advisesTheLineThatWouldMatch() {
        OutputMatcher matcher = new OutputMatcher(config, warehouses);

        OutputMatcher.Advice namespace =
                matcher.adviceFor(output(new Dataset("postgres://pooler:6432", "shop.raw.orders")));
        assertThat(namespace.reason()).contains("No connection", "probably shop");
        assertThat(namespace.yaml())
                .isEqualTo("lineage-namespaces: [\"postgres://db.invalid\",\"postgres://pooler:6432\"]");

        OutputMatcher.Advice pair =
                matcher.adviceFor(output(new Dataset("postgres://localhost:1", "erp.mart.big orders")));
        assertThat(pair.yaml()).isEqualTo("big_orders: {source: \"SOURCE\", target: \"erp:mart.big orders\"}");
        assertThat(matcher.adviceFor(output(new Dataset("postgres://db.invalid", "dev.raw.orders")))
                        .reason())
                .contains("is to the database shop");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        shop:raw.orders      | postgres://db.invalid                | shop.raw.orders
        erp:raw.orders       | postgres://127.0.0.1:1               | erp.raw.orders
        duck:raw.orders      | duckdb:///nowhere/project/dev.duckdb | dev.raw.orders
        my:crm.leads         | mysql://my.invalid:3306              | crm.leads
        sf:RAW.ORDERS        | snowflake://xy12345.us-west-1.aws    | PROD.RAW.ORDERS
        org:OTHER.RAW.ORDERS | snowflake://acme-main                | OTHER.RAW.ORDERS
        """)
    void namesATableAsItsProducersDo(String table, String namespace, String name) {
        assertThat(new DatasetNames(config).datasetOf(TableReference.parse(table)))
                .contains(new Dataset(namespace, name));
    }
}

package dev.loadproof.load.announce;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.configuration.Config;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.Warehouses;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CoverageTest {
    @TempDir
    Path folder;

    @Test
    void coversWhatAPairNamesHoweverItIsSpelled() throws IOException, SQLException {
        Path file = Files.writeString(folder.resolve("loadproof.yml"), """
        connections:
          wh: {url: "jdbc:duckdb:%s/shop.duckdb"}
        pairs:
          sweep: {source: "wh:a.*", target: "wh:b.*", exclude-tables: [tmp_*]}
          one: {source: orders.csv, target: "wh:orders"}
        """.formatted(folder));
        try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:" + folder.resolve("shop.duckdb"))) {
            duckDb.createStatement().execute("CREATE TABLE orders (id INTEGER)");
        }
        Config config = Config.read(file, List.of());
        try (Warehouses warehouses = Warehouses.forLoading(config.connections())) {
            Coverage coverage = new Coverage(config, warehouses);
            Map<String, String> expected = Map.of(
                    "wh:a.items", "wh:a.items",
                    "WH:B.Items", "wh:b.Items",
                    "wh:shop.b.items", "wh:b.items",
                    "wh:other.b.items", "none",
                    "wh:b.tmp_1", "none",
                    "wh:c.items", "none",
                    "wh:shop.main.orders", "wh:orders",
                    "wh:c.orders", "none");
            expected.forEach((table, name) -> assertThat(coverage.of(TableReference.parseOne(table))
                            .map(String::valueOf)
                            .orElse("none"))
                    .as(table)
                    .isEqualTo(name));
        }
    }
}

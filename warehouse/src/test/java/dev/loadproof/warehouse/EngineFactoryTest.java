package dev.loadproof.warehouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadproof.config.Setting;
import dev.loadproof.model.reference.Database;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EngineFactoryTest {
    private static Database read(Map<String, String> keys) {
        return Database.read("wh", Setting.of("loadproof.yml", "wh", keys));
    }

    @ParameterizedTest
    @CsvSource({
        "jdbc:duckdb:, DuckDb",
        "jdbc:postgresql://localhost/db, Postgres",
        "jdbc:snowflake:, Snowflake",
        "jdbc:mariadb://localhost/db, Jdbc",
        "jdbc:duckdbx:, Jdbc"
    })
    void theUrlChoosesTheEngine(String url, String engine) {
        try (Warehouses warehouses = Warehouses.forReading(List.of(read(Map.of("url", url))))) {
            assertThat(warehouses.get("wh").engine().getClass().getSimpleName()).isEqualTo(engine);
        }
    }

    @Test
    void aTypeStandsForItsUrl() {
        Database database =
                read(Map.of("type", "Snowflake", "user", "me", "account", "org-one", "governance-schema", "TAGS"));
        assertThat(database.url()).isEqualTo("jdbc:snowflake:");
        assertThat(database.settings()).isEqualTo(Map.of("account", "org-one", "governance-schema", "TAGS"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            url  | jdbc:duckdb: | account | one          | unknown key "account"
            type | snowflake    | acount  | one          | unknown key "acount"
            type | postgresql   | user    | me           | "type" must be one of snowflake
            type | snowflake    | url     | jdbc:duckdb: | start with jdbc:snowflake://
            user | me           | password | secret      | wh needs "url"
            """)
    void anEngineTakesOnlyItsOwnKeys(String key, String value, String otherKey, String otherValue, String complaint) {
        assertThatThrownBy(() -> read(Map.of(key, value, otherKey, otherValue))).hasMessageContaining(complaint);
    }

    @Test
    void aRoleOpensAnotherLoginOnlyWhereSessionsHaveRoles() {
        List<Database> connections = List.of(
                new Database("duck", "jdbc:duckdb:", null, null), new Database("snow", "jdbc:snowflake:", null, null));
        try (Warehouses warehouses = Warehouses.forReading(connections)) {
            assertThat(warehouses.get("duck", "AUDITOR")).isSameAs(warehouses.get("duck"));
            assertThat(warehouses.get("snow", "AUDITOR")).isNotSameAs(warehouses.get("snow"));
        }
    }
}

package dev.loadproof.comparison;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.reference.Database;
import dev.loadproof.testkit.TestPostgres;
import dev.loadproof.warehouse.QueryContext;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.Warehouses;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class TimeLimitTest {
    @Test
    void aConnectionThatIsIdleAtTheTimeLimitIsNotCalledSilent() throws SQLException {
        try (Warehouses warehouses =
                        Warehouses.forReading(List.of(new Database("pg", TestPostgres.newDatabase(), null, null)));
                Session idle = await().atMost(Duration.ofMinutes(1))
                        .ignoreExceptions()
                        .until(
                                () -> {
                                    Session session = warehouses
                                            .get("pg")
                                            .read(new QueryContext("", Duration.ofMillis(200), () -> false));
                                    session.connection();
                                    return session;
                                },
                                session -> true)) {
            await().atMost(Duration.ofMinutes(1)).until(() -> idle.connection().isClosed());

            assertThatThrownBy(() -> idle.count("pg_class"))
                    .hasMessageContaining("Raise time-limit")
                    .isInstanceOfSatisfying(
                            LoadproofException.class,
                            failure -> assertThat(failure.isOutage()).isFalse());
        }
    }
}

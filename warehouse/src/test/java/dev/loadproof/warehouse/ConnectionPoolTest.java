package dev.loadproof.warehouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(30)
class ConnectionPoolTest {
    private final QueryContext patient = QueryContext.of("run");
    private final ConnectionPool pool = new ConnectionPool(1, () -> DriverManager.getConnection("jdbc:duckdb:"));

    @AfterEach
    void closePool() {
        pool.close();
    }

    @Test
    void lendsAConnectionAgainWithoutWhatWasNotCommitted() throws SQLException {
        Connection first = pool.take(patient);
        first.setAutoCommit(false);
        try (Statement statement = first.createStatement()) {
            statement.execute("CREATE TABLE uncommitted (n INT)");
        }
        pool.giveBack(first);

        assertThat(pool.take(patient)).isSameAs(first);
        try (first;
                Statement statement = first.createStatement();
                ResultSet tables = statement.executeQuery("SHOW TABLES")) {
            assertThat(tables.next()).isFalse();
        }
    }

    @Test
    void replacesAConnectionThatBrokeOrWasThrownAway() throws SQLException {
        Connection broken = pool.take(patient);
        broken.close();
        pool.giveBack(broken);
        Connection unwanted = pool.take(patient);
        assertThat(unwanted.isClosed()).isFalse();
        pool.throwAway(unwanted);

        assertThat(unwanted.isClosed()).isTrue();
        try (Connection fresh = pool.take(patient)) {
            assertThat(fresh.isClosed()).isFalse();
        }
    }

    @Test
    void aCallerBeyondTheLimitWaitsForAConnectionToComeBack() throws Exception {
        Connection only = pool.take(patient);
        CountDownLatch waiting = new CountDownLatch(1);
        FutureTask<Connection> second = new FutureTask<>(() -> pool.take(new QueryContext("run", Duration.ZERO, () -> {
            waiting.countDown();
            return false;
        })));
        new Thread(second).start();
        waiting.await();
        assertThat(second).isNotDone();

        pool.giveBack(only);

        assertThat(second.get()).isSameAs(only);
        pool.giveBack(only);
    }

    @Test
    void theWaitEndsWithACancellationOrTheTimeLimit() throws SQLException {
        Connection only = pool.take(patient);

        assertThatThrownBy(() -> pool.take(new QueryContext("run", Duration.ZERO, () -> true)))
                .hasMessageContaining("cancelled");
        assertThatThrownBy(() -> pool.take(new QueryContext("run", Duration.ofMillis(1), () -> false)))
                .hasMessageContaining("time limit");
        pool.giveBack(only);
    }

    @Test
    void aRefusedLoginFailsAtOnceAndKeepsNoPlaceInThePool() {
        AtomicInteger logins = new AtomicInteger();
        try (ConnectionPool refusing = new ConnectionPool(1, () -> {
            throw new SQLException("wrong password " + logins.incrementAndGet());
        })) {
            assertThatThrownBy(() -> refusing.take(patient)).hasMessage("wrong password 1");
            assertThatThrownBy(() -> refusing.take(patient)).hasMessage("wrong password 2");
        }
    }

    @Test
    void closingClosesIdleConnectionsAndThoseThatComeBackLater() throws SQLException {
        ConnectionPool two = new ConnectionPool(2, () -> DriverManager.getConnection("jdbc:duckdb:"));
        Connection idle = two.take(patient);
        Connection inUse = two.take(patient);
        two.giveBack(idle);

        two.close();

        assertThat(idle.isClosed()).isTrue();
        assertThat(inUse.isClosed()).isFalse();
        two.giveBack(inUse);
        assertThat(inUse.isClosed()).isTrue();
    }
}

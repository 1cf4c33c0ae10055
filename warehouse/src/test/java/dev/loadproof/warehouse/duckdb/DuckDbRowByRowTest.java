package dev.loadproof.warehouse.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadproof.warehouse.Session;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DuckDbRowByRowTest {
    private final List<String> read = new ArrayList<>();

    private void stream(String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:")) {
            Session.execute(connection, "BEGIN TRANSACTION READ ONLY", "SET jdbc_stream_results = true");
            DuckDbRowByRow.stream(connection, sql, statement -> {}, row -> {
                assertThat((long) row.getInt(1)).isEqualTo(row.getLong(1));
                read.add(row.getLong(1) + " " + row.getString(2));
            });
        }
    }

    @Test
    void everyRowComesInItsOrderWithItsText() throws SQLException {
        stream(
                "SELECT sum(i) AS c, CASE WHEN i > 0 THEN 'é' || chr(0) || repeat('?', i % 20) END AS c FROM range(200000) r(i) GROUP BY i ORDER BY i DESC");
        assertThat(read)
                .isEqualTo(IntStream.iterate(199_999, i -> i >= 0, i -> i - 1)
                        .mapToObj(i -> i + " " + (i > 0 ? "é\0" + "?".repeat(i % 20) : null))
                        .toList());
    }

    @Test
    void aLateErrorIsNotTakenForTheEnd() {
        assertThatThrownBy(
                        () -> stream(
                                "SELECT CAST(CASE WHEN i = 900000 THEN 'x' ELSE '1' END AS INTEGER), NULL FROM range(1000000) r(i)"))
                .isInstanceOf(SQLException.class);
    }
}

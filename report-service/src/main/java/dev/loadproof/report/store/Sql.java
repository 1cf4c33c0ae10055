package dev.loadproof.report.store;

import dev.loadproof.report.result.Documents;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * Runs statements on the store. An {@link Instant} among the parameters is bound as the store keeps it, in microseconds.
 * A row is read as a type by its only column, or as a record by its columns' names.
 */
public record Sql(JdbcClient client) {
    /** Reads the JSON in a row's first column. */
    public static <T> RowMapper<T> document(Class<T> type) {
        return (row, number) -> Documents.JSON.readValue(row.getString(1), type);
    }

    public int update(String statement, @Nullable Object... parameters) {
        return bind(statement, parameters).update();
    }

    public <T> List<T> list(RowMapper<T> reader, String query, @Nullable Object... parameters) {
        return bind(query, parameters).query(reader).list();
    }

    public <T> List<T> list(Class<T> type, String query, @Nullable Object... parameters) {
        return bind(query, parameters).query(type).list().stream()
                .<T>map(Objects::requireNonNull)
                .toList();
    }

    public <T> Optional<T> find(RowMapper<T> reader, String query, @Nullable Object... parameters) {
        return bind(query, parameters).query(reader).optional();
    }

    public <T> Optional<T> find(Class<T> type, String query, @Nullable Object... parameters) {
        return bind(query, parameters).query(type).optional();
    }

    public long number(String query, @Nullable Object... parameters) {
        return bind(query, parameters).query(Long.class).single();
    }

    JdbcClient.StatementSpec bind(String statement, @Nullable Object... parameters) {
        return client.sql(statement)
                .params(Stream.of(parameters)
                        .map(value -> value instanceof Instant time ? Store.micros(time) : value)
                        .toList());
    }
}

package dev.loadproof.testkit.snowflake;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.loadproof.testkit.snowflake.Tokens.Token;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** One session of the loopback server: its parameters, its transaction, and the statements that it runs. */
final class Conversation {
    private final Account account;
    private final Map<String, String> login;
    private final Map<String, String> parameters = new ConcurrentHashMap<>();
    private final Connection duckDb;
    private final Map<List<String>, String> copiesBefore = new HashMap<>();
    private final List<String> uncommitted = new ArrayList<>();
    private final List<List<String>> temporaryTables = new ArrayList<>();
    private boolean inTransaction;
    private boolean isWriting;

    Conversation(Account account, Map<String, String> login) {
        this.account = account;
        this.login = new ConcurrentHashMap<>(login);
        try {
            duckDb = account.connect();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
        execute("USE " + Tokens.encode(database()) + ".PUBLIC");
        execute("SET search_path = '" + database() + ".PUBLIC,memory.main'");
    }

    Account account() {
        return account;
    }

    Governance governance() {
        return account.governance;
    }

    Map<String, String> parameters() {
        return Map.copyOf(parameters);
    }

    String database() {
        return requireNonNullElse(current("CURRENT_DATABASE"), Account.DATABASE);
    }

    String current(String function) {
        String value = switch (function) {
            case "CURRENT_DATABASE" -> login.get("databaseName");
            case "CURRENT_SCHEMA" -> login.getOrDefault("schemaName", "public");
            case "CURRENT_ROLE" -> login.getOrDefault("roleName", "public");
            default -> login.get("warehouse");
        };
        return value == null ? null : value.toUpperCase(Locale.ROOT);
    }

    /** The session's database and schema, under those names. */
    Map<String, String> place(String databaseKey, String schemaKey) {
        return current("CURRENT_DATABASE") == null
                ? Map.of()
                : Map.of(databaseKey, database(), schemaKey, current("CURRENT_SCHEMA"));
    }

    void use(String schema) {
        login.put("schemaName", schema);
    }

    List<String> parse(String name) {
        return qualified(new Cursor(Tokens.of(name)).name());
    }

    List<String> qualified(List<String> name) {
        return Stream.concat(Stream.of(database(), "PUBLIC").limit(3L - name.size()), name.stream())
                .toList();
    }

    /** Of a database, a schema, or anything in a schema. */
    List<String> qualified(String kind, List<String> name) {
        return switch (kind) {
            case "DATABASE" -> name;
            case "SCHEMA" -> name.size() == 1 ? List.of(database(), name.get(0)) : name;
            default -> qualified(name);
        };
    }

    boolean isReader() {
        return current("CURRENT_ROLE").equals(Account.READER);
    }

    synchronized Reply run(String id, String sql, JsonNode bindings) {
        try {
            List<Token> tokens = bound(Tokens.of(sql), bindings, new AtomicInteger());
            Reply reply = dispatch(tokens);
            // DDL cannot anchor time travel.
            if (!tokens.get(0).is("CREATE")) {
                uncommitted.add(id);
            }
            if (!inTransaction) {
                end("COMMIT");
            }
            return reply;
        } catch (Reply.Failure failure) {
            if (!inTransaction) {
                end("ROLLBACK");
            }
            return failure.reply;
        } catch (RuntimeException e) {
            return Reply.error(1003, "42000", "The loopback server failed: " + e + " at " + e.getStackTrace()[0]);
        }
    }

    private static List<Token> bound(List<Token> tokens, JsonNode bindings, AtomicInteger count) {
        return tokens.stream()
                .map(token -> {
                    if (!token.is("?")) {
                        return new Token(token.sort(), token.written(), bound(token.inside(), bindings, count));
                    }
                    JsonNode binding = bindings.path(String.valueOf(count.incrementAndGet()));
                    return !binding.path("value").isString()
                            ? Tokens.token(Tokens.Sort.WORD, "NULL")
                            : Tokens.token(
                                    binding.path("type").asString().equals("TEXT")
                                            ? Tokens.Sort.STRING
                                            : Tokens.Sort.OTHER,
                                    binding.path("value").asString());
                })
                .toList();
    }

    private Reply dispatch(List<Token> tokens) {
        Cursor cursor = new Cursor(tokens);
        if (cursor.take("ALTER SESSION SET")) {
            cursor.options().forEach((name, value) -> parameters.put(name, value.text()));
            return Reply.done();
        }
        String verb = cursor.next().text();
        return switch (verb) {
            case "BEGIN" -> {
                inTransaction = true;
                yield Reply.done();
            }
            case "COMMIT", "ROLLBACK" -> {
                if (verb.equals("ROLLBACK")) {
                    end(verb);
                }
                inTransaction = false;
                yield Reply.done();
            }
            case "CREATE", "ALTER", "DROP" -> {
                inTransaction = false;
                end("COMMIT");
                new Definitions(this).run(verb, cursor);
                yield Reply.done();
            }
            case "USE" -> {
                cursor.take("SCHEMA");
                use(cursor.name().get(1));
                yield Reply.done();
            }
            case "SHOW", "DESCRIBE", "EXPLAIN" -> new Listings(this).run(verb, cursor);
            case "PUT", "LIST", "COPY" -> account.stages.run(verb, cursor, this);
            case "INSERT", "UPDATE", "DELETE", "MERGE" -> change(verb, cursor, tokens);
            default -> query(new Translation(this).of(tokens));
        };
    }

    private Reply change(String verb, Cursor cursor, List<Token> tokens) {
        boolean overwrites = cursor.take("OVERWRITE");
        if (!cursor.take("INTO")) {
            cursor.take("FROM");
        }
        List<String> table = qualified(cursor.name());
        aboutToChange(table);
        String sql = new Translation(this)
                .of(tokens.stream().filter(token -> !token.is("OVERWRITE")).toList());
        String name = Tokens.encode(table);
        // The query may read the rows that it replaces.
        long last = overwrites
                ? Long.parseLong(rows("SELECT coalesce(max(rowid), -1) FROM " + name)
                        .get(0)
                        .get(0))
                : -1;
        long changed = execute(sql);
        if (overwrites) {
            execute("DELETE FROM " + name + " WHERE rowid <= " + last);
        }
        return Reply.shown(
                List.of("number of rows " + (verb.equals("DELETE") ? "deleted" : "inserted")),
                List.of(List.of(changed)),
                Reply.DML);
    }

    void aboutToChange(List<String> table) {
        if (!isWriting) {
            account.writing.acquireUninterruptibly();
            isWriting = true;
            execute("BEGIN");
        }
        if (!copiesBefore.containsKey(table)) {
            String copy = account.history.nextCopy();
            try {
                account.execute("CREATE TABLE " + copy + " AS FROM " + Tokens.encode(table));
            } catch (SQLException e) {
                throw failureOf(e);
            }
            copiesBefore.put(table, copy);
        }
    }

    private void end(String how) {
        if (isWriting) {
            execute(how);
        }
        if (how.equals("COMMIT")) {
            account.history.committed(copiesBefore, uncommitted);
        }
        copiesBefore.clear();
        uncommitted.clear();
        if (isWriting) {
            isWriting = false;
            account.writing.release();
        }
    }
    /** Old rows are shown with today's columns. */
    String tableAt(List<String> name, boolean before, List<Token> point) {
        List<String> table = qualified(name);
        String value = point.get(2).text();
        Instant time = point.get(0).is("STATEMENT")
                ? account.history.timeOf(value)
                : OffsetDateTime.parse(value.replace(' ', 'T')).toInstant();
        String copy = account.history.tableAt(table, before ? time.minusNanos(1) : time);
        return copy.equals(Tokens.encode(table))
                ? copy
                : "(FROM " + Tokens.encode(table) + " WHERE false UNION ALL BY NAME FROM " + copy + ")";
    }

    static String values(List<String> labels, List<List<String>> rows) {
        return Stream.concat(Stream.of(labels), rows.stream())
                .map(row -> row.stream().map(Tokens::literal).collect(joining(", ", "(", ")")))
                .collect(joining(", ", "(FROM (VALUES ", ") v(" + String.join(", ", labels) + ") OFFSET 1)"));
    }
    /** Name, declared type and whether it is nullable. */
    List<List<String>> columnsOf(List<String> table) {
        return rows(
                "SELECT column_name, declared, is_nullable FROM sf_columns(%s) WHERE table_schema = %s AND table_name = %s ORDER BY ordinal_position"
                        .formatted(table.stream().map(Tokens::literal).toArray()));
    }

    List<List<String>> rows(String sql) {
        try (Statement statement = duckDb.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            List<List<String>> rows = new ArrayList<>();
            while (result.next()) {
                List<String> row = new ArrayList<>();
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    row.add(result.getString(i));
                }
                rows.add(row);
            }
            return rows;
        } catch (SQLException e) {
            throw failureOf(e);
        }
    }

    private Reply query(String sql) {
        try (Statement statement = duckDb.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            return Reply.of(rows);
        } catch (SQLException e) {
            throw failureOf(e);
        }
    }

    long execute(String sql) {
        try (Statement statement = duckDb.createStatement()) {
            statement.execute(sql);
            return statement.getUpdateCount();
        } catch (SQLException e) {
            throw failureOf(e);
        }
    }

    private static Reply.Failure failureOf(SQLException e) {
        String text = e.getMessage();
        return text.contains("Catalog Error")
                ? new Reply.Failure(2003, "42S02", text)
                : text.matches("(?s).*(Binder|Parser) Error.*")
                        ? new Reply.Failure(1003, "42000", text)
                        : new Reply.Failure(100038, "22018", text);
    }

    void noteTemporary(List<String> table) {
        temporaryTables.add(table);
    }

    synchronized void close() {
        end("ROLLBACK");
        temporaryTables.forEach(table -> execute("DROP TABLE IF EXISTS " + Tokens.encode(table)));
        try {
            duckDb.close();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}

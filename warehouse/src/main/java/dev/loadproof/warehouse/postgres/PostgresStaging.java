package dev.loadproof.warehouse.postgres;

import static java.util.stream.Collectors.joining;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.load.Staging;
import dev.loadproof.warehouse.load.Statements;
import dev.loadproof.warehouse.load.TableRules;
import dev.loadproof.warehouse.scratch.TemporaryFile;
import dev.loadproof.warehouse.types.Column;
import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Kind;
import dev.loadproof.warehouse.types.NeutralTypes;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

record PostgresStaging(Statements sql) implements Staging {

    @Override
    public void fill(TableReference stage, Session reader, String rows, List<Column> columns) {
        String copy = "COPY " + sql.nameOf(stage) + " FROM STDIN (FORMAT csv)";
        if (sql.onlyPlans(copy)) {
            return;
        }
        String fields = columns.stream()
                .map(column -> asInput(reader.dialect().quote(column.name()), column.type()))
                .collect(joining(", "));
        try (TemporaryFile csv = new TemporaryFile("rows.csv")) {
            reader.update("COPY (SELECT " + fields + " FROM (" + rows + ")) TO "
                    + reader.dialect().literal(csv.path().toString())
                    + " (FORMAT csv, HEADER false, USE_TMP_FILE false)");
            try (InputStream bytes = Files.newInputStream(csv.path())) {
                PGConnection server = sql.session().connection().unwrap(PGConnection.class);
                server.getCopyAPI().copyIn(copy, bytes, 1 << 18);
            }
        } catch (SQLException e) {
            throw sql.session().engine().explain(e);
        } catch (IOException e) {
            throw TemporaryFile.failure(e);
        }
    }

    @Override
    public String asInput(String value, ColumnType type) {
        return switch (type.kind()) {
            // DuckDB's shortest form is wrong for a few large powers of two.
            case FLOAT ->
                "CASE WHEN abs(%1$s) > 1e22 THEN printf('%%.17g', %1$s) ELSE CAST(%1$s AS VARCHAR) END"
                        .formatted(value);
            case BINARY -> "'\\x' || hex(" + value + ")";
            case DATE, TIMESTAMP, ZONED_TIMESTAMP -> "replace(CAST(" + value + " AS VARCHAR), '(BC)', 'BC')";
            default -> value;
        };
    }

    /** Without statistics the planner would join a new table by nested loops. */
    @Override
    public void expectJoins(TableReference stage) {
        sql.run("ANALYZE " + sql.nameOf(stage));
    }

    @Override
    public Optional<String> refusal(String value, ColumnType valueType, ColumnType column) {
        return switch (valueType.kind()) {
            case TEXT -> Optional.of("contains(" + value + ", chr(0))");
            case JSON -> Optional.of("contains(replace(" + value + ", '\\\\', ''), '\\u0000')");
            case DATE, TIMESTAMP, ZONED_TIMESTAMP -> Optional.of("year(" + value + ") < -4712");
            default -> Optional.empty();
        };
    }

    @Override
    public TableRules rulesOf(TableReference table) {
        return new PostgresRules(sql, table);
    }

    /** An enum is text that only the server can judge. So are name and "char", which cut without a word. */
    private static boolean isJudgedText(ColumnType type) {
        return type.kind().isText() && !type.declared().matches("text|bpchar|character.*|(.*[.])?citext");
    }

    @Override
    public boolean hasOwnOrder(ColumnType type) {
        return isJudgedText(type) || type.declared().equals("jsonb") || Staging.super.hasOwnOrder(type);
    }

    @Override
    public String numberIn(String text) {
        return "CASE WHEN %1$s ~ '^[-+]?[0-9]+([.][0-9]+)?$' THEN CAST(%1$s AS numeric) END".formatted(text);
    }

    @Override
    public boolean printsAlike(List<String> texts, ColumnType column) {
        return answers("CAST(CAST(v AS " + column.declared() + ") AS text)", texts)
                .equals(Optional.of(texts));
    }

    @Override
    public Optional<TextParser> parserOf(ColumnType column) {
        return isJudgedText(column) || column.kind().isOpaque()
                ? Optional.of(texts -> readBack(texts, column))
                : Optional.empty();
    }

    /** PostgreSQL has no cast that gives NULL for a bad value, so a batch that fails is halved. */
    private List<@Nullable String> readBack(List<String> texts, ColumnType column) {
        String held = convert("v", NeutralTypes.TEXT, column);
        // A cast to bit(3), interval day or numeric(4,1)[] cuts or rounds, which the type without its limit shows.
        String unlimited = column.declared()
                .replaceFirst("\\([\\d,-]+\\)", "")
                .replaceFirst("^interval [a-z ]+", "interval")
                .replaceFirst("^bit(?=\\[|$)", "varbit")
                .replaceFirst("^character(?=\\[)", "bpchar");
        String isWhole = isJudgedText(column)
                ? "CAST(" + held + " AS text) = v"
                : unlimited.equals(column.declared())
                        ? "true"
                        : "CAST(" + held + " AS " + unlimited + ") = "
                                + convert("v", NeutralTypes.TEXT, ColumnType.of(column.kind(), unlimited));
        return answers(
                        "CASE WHEN " + isWhole + " THEN "
                                + sql.session().dialect().values().comparable(held, column) + " END",
                        texts)
                .orElseGet(() -> {
                    List<@Nullable String> halves = new ArrayList<>();
                    if (texts.size() == 1) {
                        halves.add(null);
                    } else {
                        halves.addAll(readBack(texts.subList(0, texts.size() / 2), column));
                        halves.addAll(readBack(texts.subList(texts.size() / 2, texts.size()), column));
                    }
                    return halves;
                });
    }

    /** An expression of {@code v} for each text; empty if it fails for any. */
    private Optional<List<@Nullable String>> answers(String expression, List<String> texts) {
        Session session = sql.session();
        session.update("SAVEPOINT probe");
        try {
            List<@Nullable String> answers = session.<@Nullable String>list(
                    "SELECT " + expression + " FROM " + Staging.numbered(session.dialect(), texts) + " ORDER BY n",
                    row -> row.getString(1));
            session.update("RELEASE probe");
            return Optional.of(answers);
        } catch (LoadproofException e) {
            if (e.isOutage()) {
                throw e;
            }
            session.update("ROLLBACK TO probe; RELEASE probe");
            return Optional.empty();
        }
    }

    @Override
    public String convert(String value, ColumnType from, ColumnType to) {
        if (from.kind() == Kind.TEXT && to.kind() == Kind.NESTED) {
            // JSON has no NaN, which the server takes in quotes. Bounds, as in [0:1]={1,2}, start its own literal.
            String json = to.declared().matches("(real|double precision|numeric)[\\[(].*")
                    ? "regexp_replace(" + value + ", '\"?(NaN|-?Infinity)\"?', '\"\\1\"', 'g')"
                    : value;
            return """
                    CASE WHEN %1$s ~ '^[[:space:]]*([[](?!-?[0-9]+:)|[{][[:space:]]*"[^"]*"[[:space:]]*:)' \
                    THEN (SELECT x FROM json_to_record(json_build_object('x', CAST(%3$s AS json))) AS r (x %2$s)) \
                    ELSE CAST(%1$s AS %2$s) END""".formatted(value, to.declared(), json);
        }
        return Staging.super.convert(value, from, to);
    }
}

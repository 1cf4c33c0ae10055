package dev.loadproof.warehouse.duckdb;

import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.Dialect;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.load.Staging;
import dev.loadproof.warehouse.load.Statements;
import dev.loadproof.warehouse.load.TableRules;
import dev.loadproof.warehouse.types.Column;
import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Kind;
import dev.loadproof.warehouse.types.NeutralTypes;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

record DuckDbStaging(Statements sql) implements Staging {
    private static final Pattern BLOB_MEMBER = Pattern.compile("\"[^\"]*\"|'[^']*'|\\b(BLOB)\\b(?! )");

    @Override
    public void fill(TableReference stage, Session reader, String rows, List<Column> columns) {
        sql.run("INSERT INTO " + sql.nameOf(stage) + " " + rows);
    }

    @Override
    public TableRules rulesOf(TableReference table) {
        return new DuckDbRules(sql, table);
    }

    @Override
    public boolean hasOwnOrder(ColumnType type) {
        return type.declared().startsWith("ENUM") || Staging.super.hasOwnOrder(type);
    }

    @Override
    public boolean printsAlike(List<String> texts, ColumnType column) {
        return sql.session()
                        .count(Staging.numbered(sql.session().dialect(), texts) + " WHERE CAST(TRY_CAST(v AS "
                                + column.declared() + ") AS VARCHAR) IS DISTINCT FROM v")
                == 0;
    }

    /** An enum takes only its members, and a timestamp in nanoseconds only the years near 1970. */
    @Override
    public Optional<String> refusal(String value, ColumnType valueType, ColumnType column) {
        boolean mayFail =
                column.kind().hasDate() ? column.scale() > 6 : column.declared().startsWith("ENUM");
        return mayFail && !valueType.equals(column)
                ? Optional.of(value + " IS NOT NULL AND TRY_CAST(" + value + " AS " + column.declared() + ") IS NULL")
                : Optional.empty();
    }

    @Override
    public Optional<TextParser> parserOf(ColumnType column) {
        return column.kind().isOpaque() ? Optional.of(texts -> readBack(texts, column)) : Optional.empty();
    }

    private List<@Nullable String> readBack(List<String> texts, ColumnType column) {
        String held = "TRY(" + convert("v", NeutralTypes.TEXT, column) + ")";
        Dialect dialect = sql.session().dialect();
        String select = "SELECT CASE WHEN " + held + " IS NOT NULL THEN "
                + dialect.values().comparable(held, column) + " END FROM " + Staging.numbered(dialect, texts)
                + " ORDER BY n";
        return sql.session().<@Nullable String>list(select, row -> row.getString(1));
    }

    @Override
    public String convert(String value, ColumnType from, ColumnType to) {
        if (from.kind() == Kind.TEXT && to.kind() == Kind.NESTED) {
            // Straight from JSON, the escapes in the text of a BLOB would be taken for its bytes.
            String withText = BLOB_MEMBER
                    .matcher(to.declared())
                    .replaceAll(part -> part.group(1) == null ? Matcher.quoteReplacement(part.group()) : "VARCHAR");
            // Cast to a union, a NULL text would become the NULL of its text member.
            return "CASE WHEN %1$s IS NULL THEN NULL WHEN json_valid(%1$s) THEN CAST(CAST(CAST(%1$s AS JSON) AS %3$s) AS %2$s) ELSE CAST(%1$s AS %2$s) END"
                    .formatted(value, to.declared(), withText);
        }
        // DuckDB divides to turn a decimal into a float, and can miss the nearest one; reading digits cannot.
        boolean mayMiss = from.kind().isExactNumber() && to.kind() == Kind.FLOAT;
        return Staging.super.convert(mayMiss ? "CAST(" + value + " AS VARCHAR)" : value, from, to);
    }
}

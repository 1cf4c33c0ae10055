package dev.loadproof.files.load;

import static java.util.stream.Collectors.joining;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.files.FileRows;
import dev.loadproof.files.FileTable;
import dev.loadproof.warehouse.Dialect;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.Warehouse;
import dev.loadproof.warehouse.load.ReadOptions;
import dev.loadproof.warehouse.types.Column;
import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Kind;
import dev.loadproof.warehouse.types.NeutralTypes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Columns that a load computes from the files' own, in DuckDB's SQL. */
record Expressions(Map<String, String> byName, Warehouse duckDb) {
    /** The name of the field that says whether a row deletes its key. */
    static final String DELETES = "--delete-when";

    /** @param own the fields that the files have, which the same rows give too */
    record Rows(FileRows computed, List<FileRows.Field> own) {}

    static Expressions of(ReadOptions options, Warehouse duckDb) {
        Map<String, String> byName = new LinkedHashMap<>(options.expressions());
        options.deletes().ifPresent(sql -> byName.put(DELETES, sql));
        return new Expressions(byName, duckDb);
    }

    boolean has(String name) {
        return byName.keySet().stream().anyMatch(name::equalsIgnoreCase);
    }
    /** The files' rows with the computed fields in place of those of the same name.
     *
     * @param facing the type in which to read each column that is loaded as it is */
    Rows over(FileTable table, Map<String, ColumnType> facing) {
        try {
            return over(table, facing, false);
        } catch (LoadproofException e) {
            if (byName.isEmpty()) {
                throw e;
            }
            // A function such as strptime wants the text, where we would have found a date.
            return over(table, facing, true);
        }
    }

    private Rows over(FileTable table, Map<String, ColumnType> facing, boolean asText) {
        List<Column> read = new ArrayList<>();
        for (String name : table.names()) {
            boolean isInput =
                    byName.values().stream().anyMatch(sql -> Names.fold(sql).contains(Names.fold(name)));
            if (facing.containsKey(name) && !has(name)) {
                read.add(new Column(name, facing.get(name), true));
            } else if (asText || !isInput) {
                read.add(new Column(name, NeutralTypes.TEXT, true));
            }
        }
        FileRows rows = table.rows(read);
        return new Rows(byName.isEmpty() ? rows : computed(rows), rows.fields());
    }

    private FileRows computed(FileRows rows) {
        Dialect sql = duckDb.dialect();
        String named = rows.fields().stream()
                .map(field -> ", "
                        + (field.column().type().kind() == Kind.JSON
                                ? "TRY_CAST(" + field.value() + " AS JSON)"
                                : field.value())
                        + " AS " + sql.quote(field.column().name()))
                .collect(joining("", "(SELECT *", " FROM " + rows.from() + ")"));
        List<FileRows.Field> fields = new ArrayList<>(rows.fields().stream()
                .filter(field -> !has(field.column().name()))
                .toList());
        byName.forEach((name, expression) -> {
            try (Session session = duckDb.read()) {
                ColumnType type = session.describeQuery("SELECT (" + expression + "\n) AS v FROM " + named)
                        .get(0)
                        .type();
                String value = "TRY((" + expression + "\n))";
                int replaced = IntStream.range(0, rows.fields().size())
                        .filter(i -> rows.fields().get(i).column().name().equalsIgnoreCase(name))
                        .findFirst()
                        .orElse(fields.size());
                // Packed in a list, a NULL result is told from a failure.
                String fails = "(TRY([" + expression + "\n]) IS NULL)";
                FileRows.Field field = new FileRows.Field(
                        new Column(name, type, true), "CAST(" + value + " AS VARCHAR)", value, fails, -1);
                fields.add(Math.min(replaced, fields.size()), field);
            } catch (LoadproofException e) {
                throw LoadproofException.invalid(
                        (name.equals(DELETES) ? name : "The expression for the column \"" + name + "\"")
                                + " cannot be computed: " + e.message()
                                + " It is DuckDB's SQL over the files' columns.",
                        e);
            }
        });
        return new FileRows(named, fields, rows.hasProblems());
    }
}

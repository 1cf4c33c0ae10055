package dev.loadproof.model.option;

import dev.loadproof.config.Setting;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The keys whose rows alone are compared. Each row has a value for each column, as a result would show it. */
public record OnlyKeys(List<String> columns, List<List<@Nullable String>> rows) {
    /** Beyond this, comparing the whole table is quicker than naming its rows. */
    public static final int MOST = 100_000;

    static OnlyKeys read(Setting keys) {
        keys.allowOnly("columns", "rows");
        List<String> columns = keys.required("columns").texts();
        List<List<@Nullable String>> rows = keys.required("rows").items().stream()
                .map(row -> (row.isNull() ? List.of(row) : row.items())
                        .stream()
                                .<@Nullable String>map(value -> value.isNull() ? null : value.text())
                                .toList())
                .toList();
        if (columns.isEmpty()
                || rows.isEmpty()
                || rows.size() > MOST
                || rows.stream().anyMatch(row -> row.size() != columns.size())) {
            throw keys.mustBe("one or more \"columns\", and 1 to " + MOST + " \"rows\" with a value for each of them");
        }
        return new OnlyKeys(columns, rows);
    }

    /** Holds no value. */
    @Override
    public String toString() {
        return rows.size() + (rows.size() == 1 ? " value of " : " values of ") + String.join(", ", columns);
    }
}

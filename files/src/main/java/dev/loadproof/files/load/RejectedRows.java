package dev.loadproof.files.load;

import dev.loadproof.config.Json;
import dev.loadproof.files.Conventions;
import dev.loadproof.files.FileRows;
import dev.loadproof.files.FileTable;
import dev.loadproof.warehouse.load.Staging;
import dev.loadproof.warehouse.types.ColumnType;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Words rows for a rejects file so that, once corrected, they can be loaded from it.
 *
 * @param fields the files' own, before any expression
 */
record RejectedRows(FileTable table, List<Path> files, List<FileRows.Field> fields, Staging staging) {
    /** SQL for each field, as text that a CSV file could have for it. */
    List<String> texts() {
        return fields.stream().map(this::textOf).toList();
    }

    private String textOf(FileRows.Field field) {
        ColumnType type = field.column().type();
        return switch (type.kind()) {
            case JSON -> "CAST(" + field.value() + " AS VARCHAR)";
            case NESTED -> "CAST(to_json(" + field.value() + ") AS VARCHAR)";
            case BINARY -> "CAST(" + staging.asInput(field.value(), type) + " AS VARCHAR)";
            default -> field.raw();
        };
    }

    /** What the rows of one file have in common. */
    Origin originOf(int file) {
        return new Origin(fields, Set.copyOf(table.namesIn(files.get(file))), table.conventionsOf(files.get(file)));
    }

    record Origin(List<FileRows.Field> fields, Set<String> names, Conventions conventions) {
        /** Without the columns that only other files have, which would then be loaded as NULL. */
        String recordIn(ResultSet row, int firstText) throws SQLException {
            Map<String, @Nullable String> record = new LinkedHashMap<>();
            for (int i = 0; i < fields.size(); i++) {
                if (names.contains(fields.get(i).column().name())) {
                    record.put(fields.get(i).column().name(), row.getString(firstText + i));
                }
            }
            return Json.write(record);
        }
    }
}

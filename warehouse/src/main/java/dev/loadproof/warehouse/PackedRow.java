package dev.loadproof.warehouse;

import dev.loadproof.warehouse.types.Domain;
import dev.loadproof.warehouse.types.Operand;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A row as one text, so that tables of any shape can share a result. Each value is spelled in its {@link Domain} and ends
 * in a comma. NULL is nothing, and free text is quoted as in CSV.
 */
public final class PackedRow {
    private PackedRow() {}

    public static String sql(HashSql sql, List<Operand> operands) {
        List<String> parts = new ArrayList<>();
        for (Operand operand : operands) {
            String text = sql.toTextSql(operand);
            parts.add(operand.domain().isFreeText() ? "('\"' || replace(" + text + ", '\"', '\"\"') || '\"')" : text);
            parts.add("','");
        }
        return sql.joined(parts);
    }

    /** The values as canonical text; empty if the row was cut short. */
    public static Optional<List<@Nullable String>> unpack(String row, List<Domain> domains) {
        @Nullable String[] values = new String[domains.size()];
        int start = 0;
        for (int i = 0; i < values.length; i++) {
            boolean isQuoted = row.startsWith("\"", start);
            int end = isQuoted ? afterClosingQuote(row, start) : row.indexOf(',', start);
            if (end < 0 || end == row.length()) {
                return Optional.empty();
            }
            if (end > start) {
                values[i] = domains.get(i)
                        .canonical(
                                isQuoted
                                        ? row.substring(start + 1, end - 1).replace("\"\"", "\"")
                                        : row.substring(start, end));
            }
            start = end + 1;
        }
        return Optional.of(Arrays.asList(values));
    }

    private static int afterClosingQuote(String row, int opening) {
        int quote = row.indexOf('"', opening + 1);
        while (quote >= 0 && row.startsWith("\"", quote + 1)) {
            quote = row.indexOf('"', quote + 2);
        }
        return quote < 0 ? -1 : quote + 1;
    }
}

package dev.loadproof.files;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.loadproof.config.Json;
import dev.loadproof.config.Names;
import dev.loadproof.files.Row.Form;
import dev.loadproof.model.option.CsvOptions.DateOrder;
import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Kind;
import dev.loadproof.warehouse.types.NeutralTypes;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * How a column's fields become values of one type.
 *
 * @param respellers what rewrites each file's fields in standard form; empty if SQL can cast them as they are
 * @param wholeDigits the most digits before a point, or -1
 * @param notes what was detected
 */
record Reading(
        ColumnType type,
        Map<ScannedFile, Respeller> respellers,
        boolean hasNullWords,
        int wholeDigits,
        List<String> notes) {
    /** What a respeller gives for a field that is not of its type. No number, date or JSON is spelled so. */
    static final String MISFIT = "!";

    static final Reading TEXT = new Reading(NeutralTypes.TEXT, Map.of(), false, -1, List.of());

    /** Rewrites a field so that SQL can cast it: 1.234,5 becomes 1234.5. */
    @FunctionalInterface
    interface Respeller {
        @Nullable
        String apply(Row row, int field);
    }

    /** JSON stays text, since a cast would refuse what only needs to differ. */
    String valueOf(String field) {
        if (type.kind() == Kind.TEXT || type.kind() == Kind.JSON) {
            return field;
        }
        String words = NullWords.WORDS.stream().map(word -> "'" + word + "'").collect(joining(", "));
        String present = hasNullWords && respellers.isEmpty()
                ? "CASE WHEN " + field + " NOT IN (" + words + ") THEN " + field + " END"
                : field;
        return "CAST(" + present + " AS " + type.declared() + ")";
    }

    static Respeller ofJson() {
        return (row, field) -> row.forms[field] == Form.JSON_STRING ? Json.write(row.text(field)) : row.text(field);
    }

    static Respeller ofBooleans() {
        return ofPresent(text -> switch (Names.fold(text)) {
            case "true", "t", "yes", "y", "1" -> "true";
            case "false", "f", "no", "n", "0" -> "false";
            default -> MISFIT;
        });
    }

    static Respeller ofNumbers(char mark, ColumnType type) {
        return ofPresent(text -> {
            NumberText number = NumberText.parse(text, mark);
            if (number == null) {
                return MISFIT;
            } else if (type.kind() == Kind.FLOAT) {
                return number.asDouble() == NumberText.AsDouble.LOSES ? MISFIT : number.plain();
            } else if (!number.isFinite()) {
                return MISFIT;
            }
            BigDecimal exact = number.exact();
            boolean fits = type.kind() == Kind.TEXT
                    || (exact.stripTrailingZeros().scale() <= type.scale()
                            && exact.toBigInteger().abs().compareTo(type.largest()) <= 0);
            return !fits ? MISFIT : (type.kind() == Kind.TEXT ? exact : exact.setScale(type.scale())).toPlainString();
        });
    }

    static Respeller ofDates(DateOrder order, ColumnType type) {
        return ofPresent(text -> {
            if (type.kind().hasDate() && (text.equals("infinity") || text.equals("-infinity"))) {
                return text;
            }
            DateText date = DateText.parse(text, order);
            boolean fits = date != null
                    && (date.shape() == Shape.TIME) == type.kind().isTimeOfDay()
                    && (date.shape() == Shape.DATE || type.kind() != Kind.DATE)
                    && date.fractionDigits() <= type.scale()
                    && (type.scale() <= 6 || DateText.holdsNanoseconds(date.year()));
            return fits ? requireNonNull(date).iso() : MISFIT;
        });
    }

    private static Respeller ofPresent(UnaryOperator<String> spelling) {
        return (row, field) -> {
            String text = row.text(field).strip();
            return NullWords.is(text) ? null : spelling.apply(text);
        };
    }
}

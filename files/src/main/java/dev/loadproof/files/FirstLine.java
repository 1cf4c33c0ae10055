package dev.loadproof.files;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.loadproof.model.option.CsvOptions;
import dev.loadproof.warehouse.types.Domain;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Tells whether the first line of a CSV file names its columns. Taking a row for the header would lose that row. */
final class FirstLine {
    private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d");

    private enum Look {
        /** NULL, or NaN or infinity, which could as well be names. */
        BLANK,
        NUMBER,
        DATE,
        UUID,
        WORD
    }

    private FirstLine() {}

    /** True if it starts with a value like those below it, or has one elsewhere and no name above any values. */
    static boolean readsLikeRow(List<String> first, List<List<String>> below) {
        boolean hasWords = first.stream().anyMatch(field -> lookOf(field) == Look.WORD);
        boolean hasValue = false;

        for (int i = 0; i < first.size(); i++) {
            int column = i;
            List<String> fields = below.stream()
                    .filter(row -> row.size() >= first.size())
                    .map(row -> row.get(column).strip())
                    .filter(field -> !NullWords.is(field))
                    .toList();
            Map<Look, Long> looks = fields.stream().collect(groupingBy(FirstLine::lookOf, counting()));
            Look usual = looks.keySet().stream()
                    .filter(look -> looks.getOrDefault(look, 0L) * 10 >= fields.size() * 9L)
                    .findFirst()
                    .orElse(Look.BLANK);
            Look own = lookOf(first.get(i));
            if (own != Look.BLANK && own != usual && usual != Look.BLANK && usual != Look.WORD) {
                return false;
            }
            boolean namesYear = isYear(first.get(i).strip())
                    && (hasWords || fields.isEmpty() || !fields.stream().allMatch(FirstLine::isYear));
            hasValue |=
                    own != Look.WORD && own != Look.BLANK && !namesYear && (fields.isEmpty() || looks.containsKey(own));
            if (i == 0 && hasValue) {
                return true;
            }
        }
        return hasValue;
    }

    static boolean isYear(String field) {
        return YEAR.matcher(field).matches();
    }

    static boolean isValue(String field) {
        return isNumber(field.strip()) || isDate(field.strip());
    }

    private static Look lookOf(String field) {
        String text = field.strip();
        boolean isNumber = isNumber(text);
        if (NullWords.is(text) || (isNumber && !text.matches(".*\\d.*"))) {
            return Look.BLANK;
        } else if (isNumber || text.matches("\\d++")) {
            return Look.NUMBER;
        }
        return isDate(text) ? Look.DATE : text.matches(Domain.UUID_SHAPE) ? Look.UUID : Look.WORD;
    }

    private static boolean isNumber(String text) {
        return NumberText.parse(text, '.') != null || NumberText.parse(text, ',') != null;
    }

    private static boolean isDate(String text) {
        return DateText.parse(text, CsvOptions.DateOrder.DMY) != null
                || DateText.parse(text, CsvOptions.DateOrder.MDY) != null;
    }
}

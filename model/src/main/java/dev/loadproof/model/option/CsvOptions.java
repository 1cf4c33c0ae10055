package dev.loadproof.model.option;

import dev.loadproof.config.Names;
import dev.loadproof.config.Setting;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How to read files, where detection is not wanted or cannot decide. What is absent is detected.
 *
 * @param skipRows the lines above the header
 * @param header whether the first line names the columns
 * @param nullValues unquoted fields that mean NULL in any column
 * @param textColumns columns that stay text whatever they look like
 */
public record CsvOptions(
        @Nullable Format format,
        @Nullable Character separator,
        @Nullable Charset encoding,
        @Nullable Integer skipRows,
        @Nullable DateOrder dateOrder,
        @Nullable Character decimalMark,
        @Nullable Boolean keepEmptyRows,
        @Nullable Boolean header,
        @Nullable Escape escape,
        List<String> nullValues,
        List<String> textColumns) {
    public static final CsvOptions DETECT =
            new CsvOptions(null, null, null, null, null, null, null, null, null, List.of(), List.of());
    public static final List<String> KEYS = List.of(
            "file-format",
            "separator",
            "encoding",
            "skip-rows",
            "date-order",
            "decimal-mark",
            "keep-empty-rows",
            "header",
            "escape",
            "null-values",
            "text-columns");

    /** A kind of file. JSON is JSON Lines or one array. */
    public enum Format {
        CSV,
        JSON,
        PARQUET
    }

    /** Whether 03/04/2025 starts with its day or its month. */
    public enum DateOrder {
        DMY,
        MDY
    }

    /** What protects a special character in a field of CSV, in place of doubled quotes alone. */
    public enum Escape {
        /** As in the text exports of PostgreSQL and MySQL. */
        BACKSLASH,
        /** A backslash, but only within quotes. */
        SPARK
    }

    /** Keys may be in camel case, as they are in a request. */
    public static CsvOptions read(Setting mapping) {
        Map<String, Setting> given = new HashMap<>();
        mapping.members().forEach((key, value) -> {
            String name = Names.fold(key.replaceAll("(?<=[a-z])([A-Z])", "-$1"));
            if (!KEYS.contains(name)) {
                throw value.error(
                        "unknown key \"" + key + "\"." + Names.of(KEYS).suggestionFor(name));
            }
            if (!value.isNull()) {
                given.put(name, value);
            }
        });
        Function<String, Optional<Setting>> find = key -> Optional.ofNullable(given.get(key));
        return new CsvOptions(
                find.apply("file-format").map(CsvOptions::format).orElse(null),
                find.apply("separator").map(CsvOptions::separator).orElse(null),
                find.apply("encoding").map(CsvOptions::encoding).orElse(null),
                find.apply("skip-rows").map(rows -> rows.integer(0, 100_000)).orElse(null),
                find.apply("date-order").map(CsvOptions::dateOrder).orElse(null),
                find.apply("decimal-mark").map(CsvOptions::decimalMark).orElse(null),
                find.apply("keep-empty-rows").map(Setting::flag).orElse(null),
                find.apply("header").map(Setting::flag).orElse(null),
                find.apply("escape").map(CsvOptions::escape).orElse(null),
                find.apply("null-values").map(Setting::texts).orElse(List.of()),
                find.apply("text-columns").map(Setting::texts).orElse(List.of()));
    }

    /** These options, with whatever the nearer ones set in their place. */
    public CsvOptions overriddenBy(CsvOptions nearer) {
        return new CsvOptions(
                either(nearer.format, format),
                either(nearer.separator, separator),
                either(nearer.encoding, encoding),
                either(nearer.skipRows, skipRows),
                either(nearer.dateOrder, dateOrder),
                either(nearer.decimalMark, decimalMark),
                either(nearer.keepEmptyRows, keepEmptyRows),
                either(nearer.header, header),
                either(nearer.escape, escape),
                nearer.nullValues.isEmpty() ? nullValues : nearer.nullValues,
                nearer.textColumns.isEmpty() ? textColumns : nearer.textColumns);
    }

    /** For a plain CSV file that we wrote from users' text, such as their folders' names. */
    public CsvOptions forOwnCsv() {
        return new CsvOptions(
                Format.CSV, ',', StandardCharsets.UTF_8, 0, dateOrder, '.', true, true, null, List.of(), textColumns);
    }

    private static <T> @Nullable T either(@Nullable T first, @Nullable T second) {
        return first != null ? first : second;
    }

    private static Format format(Setting setting) {
        return switch (Names.fold(setting.text())) {
            case "tsv" -> Format.CSV;
            case "jsonl", "ndjson" -> Format.JSON;
            default -> setting.choice(Format.class);
        };
    }

    private static Escape escape(Setting setting) {
        return setting.text().equals("\\") ? Escape.BACKSLASH : setting.choice(Escape.class);
    }

    private static Character separator(Setting setting) {
        String text = switch (Names.fold(setting.text())) {
            case "tab", "\\t" -> "\t";
            case "comma" -> ",";
            case "semicolon" -> ";";
            case "pipe" -> "|";
            default -> setting.text();
        };
        if (text.length() != 1 || text.charAt(0) > 127 || "\"\r\n\0".contains(text)) {
            throw setting.mustBe("one ASCII character, or the word tab");
        }
        return text.charAt(0);
    }

    private static Charset encoding(Setting setting) {
        try {
            return Charset.forName(setting.text().replaceFirst("(?i)^latin-1$", "latin1"));
        } catch (IllegalArgumentException e) {
            throw setting.mustBe("an encoding such as utf-8, utf-16 or windows-1252");
        }
    }

    private static DateOrder dateOrder(Setting setting) {
        return switch (Names.fold(setting.text())) {
            case "day-first" -> DateOrder.DMY;
            case "month-first" -> DateOrder.MDY;
            default -> setting.choice(DateOrder.class);
        };
    }

    private static Character decimalMark(Setting setting) {
        return switch (Names.fold(setting.text())) {
            case ",", "comma" -> ',';
            case ".", "point", "dot" -> '.';
            default -> throw setting.mustBe("comma or point");
        };
    }
}

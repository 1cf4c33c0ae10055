package dev.loadproof.files;

import static java.util.Objects.requireNonNullElse;

import dev.loadproof.model.option.CsvOptions.DateOrder;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A date, a time of day, or both, as people write them.
 *
 * @param iso the same in ISO 8601
 * @param isSure false for what is a date or time only in a column of them, such as 20250403, 3/4/25 or 10:30
 */
record DateText(Shape shape, String iso, int year, int fractionDigits, boolean isSure) {
    private static final int LONGEST = 64;
    /** Two-digit years stand for 1969 to 2068, as in POSIX. */
    private static final int FIRST_SHORT_YEAR = 69;

    private static final String CLOCK =
            "(?<hour>\\d\\d?):(?<minute>\\d\\d)(?::(?<second>\\d\\d)(?:[.,](?<fraction>\\d{1,12}))?)?"
                    + "(?:\\h?(?<half>[ap])m)?(?: ?(?<zone>Z|UTC|GMT|[-+]\\d\\d(?::\\d\\d:\\d\\d|:?\\d\\d)?))?";
    private static final String WEEKDAY = "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?";
    private static final Pattern TIME = Pattern.compile(CLOCK, Pattern.CASE_INSENSITIVE);
    private static final Pattern NUMERIC = dated("(?<d>\\d\\d?)(?<by>[-/.])(?<m>\\d\\d?)\\k<by>(?<y>\\d{4}|\\d\\d)");
    private static final Pattern COMPACT = dated("(?<y>\\d{4})(?<m>\\d\\d)(?<d>\\d\\d)");
    /** As PostgreSQL and DuckDB print the years before 1. */
    private static final Pattern BEFORE_CHRIST = Pattern.compile("(\\d{4}-\\d\\d-\\d\\d)(?: \\(BC\\)(.*)|(.*) BC)");

    private static final List<Pattern> SPELLINGS = List.of(
            dated("(?<y>\\d{4})(?<by>[-/.])(?<m>\\d\\d?|[a-z]{3})\\k<by>(?<d>\\d\\d?)"),
            NUMERIC,
            dated(WEEKDAY + "(?<d>\\d\\d?)(?:st|nd|rd|th|[.])?[-/ ]?(?<m>[a-z]{3,9})[.]?,?[-/ ]?(?<y>\\d{4}|\\d\\d)"),
            dated(WEEKDAY + "(?<m>[a-z]{3,9})[.]?[- ](?<d>\\d\\d?)(?:st|nd|rd|th)?,?[- ](?<y>\\d{4})"),
            COMPACT,
            dated("(?<y>[1-9]\\d{4})-(?<m>\\d\\d)-(?<d>\\d\\d)"));

    private static Pattern dated(String day) {
        return Pattern.compile(day + "(?:(?:T|,? +)" + CLOCK + ")?", Pattern.CASE_INSENSITIVE);
    }

    /** Null if the text is no date or time, or one that does not exist. */
    static @Nullable DateText parse(String text, DateOrder order) {
        if (text.length() > LONGEST) {
            return null;
        }
        Matcher early = BEFORE_CHRIST.matcher(text);
        if (early.matches()) {
            DateText date = parse(early.replaceFirst("$1$2$3"), order);
            return date == null || date.year < 0
                    ? null
                    : new DateText(
                            date.shape,
                            early.group(1) + " (BC)" + date.iso.substring(early.end(1)),
                            -date.year,
                            date.fractionDigits,
                            true);
        }
        try {
            for (Pattern spelling : SPELLINGS) {
                Matcher parts = spelling.matcher(text);
                if (parts.matches()) {
                    return ofDate(parts, spelling.equals(NUMERIC) && order == DateOrder.MDY);
                }
            }
            Matcher parts = TIME.matcher(text);
            return parts.matches() && parts.group("zone") == null
                    ? new DateText(
                            Shape.TIME, clock(parts), 2000, fraction(parts).length(), parts.group("second") != null)
                    : null;
        } catch (DateTimeException e) {
            return null;
        }
    }

    private static DateText ofDate(Matcher parts, boolean monthFirst) {
        int year = Integer.parseInt(parts.group("y"));
        boolean isShort = parts.group("y").length() == 2;
        LocalDate day = LocalDate.of(
                !isShort ? year : year + (year < FIRST_SHORT_YEAR ? 2000 : 1900),
                month(parts.group(monthFirst ? "d" : "m")),
                Integer.parseInt(parts.group(monthFirst ? "m" : "d")));
        if (day.getYear() == 0) {
            throw new DateTimeException("There is no year 0");
        }
        boolean isSure = !isShort && !parts.pattern().equals(COMPACT) && year < 10_000;
        String iso = day.toString().replace("+", "");
        if (parts.group("hour") == null) {
            return new DateText(Shape.DATE, iso, day.getYear(), 0, isSure);
        }
        String zone = parts.group("zone");
        String offset = zone == null
                ? ""
                : Character.isLetter(zone.charAt(0)) ? "Z" : ZoneOffset.of(zone).getId();
        Shape shape = zone == null ? Shape.TIMESTAMP : Shape.ZONED_TIMESTAMP;
        int digits = fraction(parts).length();
        return new DateText(shape, iso + " " + clock(parts) + offset, day.getYear(), digits, isSure);
    }

    private static int month(String text) {
        if (Character.isDigit(text.charAt(0))) {
            return Integer.parseInt(text);
        }
        return Arrays.stream(Month.values())
                .filter(month -> month.name().startsWith(text.toUpperCase(Locale.ROOT)))
                .findFirst()
                .orElseThrow(() -> new DateTimeException("No such month"))
                .getValue();
    }

    private static String clock(Matcher parts) {
        int hour = Integer.parseInt(parts.group("hour"));
        String half = parts.group("half");
        String fraction = fraction(parts);
        if ((half != null && (hour < 1 || hour > 12)) || fraction.length() > 9) {
            throw new DateTimeException("No such time");
        }
        LocalTime time = LocalTime.of(
                half == null ? hour : hour % 12 + (half.equalsIgnoreCase("p") ? 12 : 0),
                Integer.parseInt(parts.group("minute")),
                Integer.parseInt(requireNonNullElse(parts.group("second"), "0")));
        return DateTimeFormatter.ISO_LOCAL_TIME.format(time) + (fraction.isEmpty() ? "" : "." + fraction);
    }

    /** Without trailing zeros. */
    private static String fraction(Matcher parts) {
        String digits = parts.group("fraction");
        return digits == null ? "" : digits.replaceFirst("0+$", "");
    }

    /** Whether DuckDB's timestamps with nanoseconds reach the year. */
    static boolean holdsNanoseconds(int year) {
        return year > 1677 && year < 2262;
    }
}

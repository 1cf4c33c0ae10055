package dev.loadproof.comparison.cause;

import static java.util.Objects.requireNonNullElse;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the canonical text of dates and times. A time of day falls on 1970-01-01. */
final class Moment {

    private static final Pattern SHAPE =
            Pattern.compile("(?:(\\d{4})-(\\d\\d)-(\\d\\d))?[ T]?(?:(\\d\\d):(\\d\\d):(\\d\\d)(?:\\.(\\d{1,9}))?)?");
    private static final int SHORTEST = "00:00:00".length();

    private Moment() {}

    /** Null for infinity, early dates and whatever else is no ordinary time. */
    static @Nullable LocalDateTime parse(String text) {
        Matcher parts = SHAPE.matcher(text);
        if (text.length() < SHORTEST || !parts.matches()) {
            return null;
        }
        try {
            LocalDate day = parts.group(1) == null
                    ? LocalDate.EPOCH
                    : LocalDate.of(number(parts, 1), number(parts, 2), number(parts, 3));
            int nanos = Integer.parseInt((requireNonNullElse(parts.group(7), "") + "000000000").substring(0, 9));
            return day.atTime(number(parts, 4), number(parts, 5), number(parts, 6), nanos);
        } catch (DateTimeException e) {
            return null;
        }
    }

    static boolean isSwapped(LocalDateTime source, LocalDateTime target) {
        return source.getYear() == target.getYear()
                && source.getMonthValue() == target.getDayOfMonth()
                && source.getDayOfMonth() == target.getMonthValue()
                && source.toLocalTime().equals(target.toLocalTime());
    }

    private static int number(Matcher parts, int group) {
        return Integer.parseInt(requireNonNullElse(parts.group(group), "0"));
    }
}

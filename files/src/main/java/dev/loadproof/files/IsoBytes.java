package dev.loadproof.files;

import java.time.Month;
import java.time.Year;
import org.jspecify.annotations.Nullable;

/** Recognises 2026-03-01 and 2026-03-01T06:00:00.25+01:00 without making a string of them. */
final class IsoBytes {
    private static final int DATE = "2026-03-01".length();
    private static final int TIMESTAMP = "2026-03-01T06:00:00".length();

    private IsoBytes() {}

    /** Null for any other spelling, and for a day or a time that does not exist. */
    static @Nullable Shape shapeOf(byte[] bytes, int start, int end) {
        if (end - start < DATE || !isDate(bytes, start)) {
            return null;
        } else if (end - start == DATE) {
            return Shape.DATE;
        } else if (end - start < TIMESTAMP || !isClock(bytes, start + DATE)) {
            return null;
        }
        int at = start + TIMESTAMP;
        if (at < end && bytes[at] == '.') {
            int digits = endOfDigits(bytes, at + 1, end) - at - 1;
            if (digits == 0 || digits > 9) {
                return null;
            }
            at += digits + 1;
        }
        return at == end ? Shape.TIMESTAMP : isOffset(bytes, at, end) ? Shape.ZONED_TIMESTAMP : null;
    }

    static int year(byte[] bytes, int start) {
        return 100 * pair(bytes, start) + pair(bytes, start + 2);
    }

    /** How many digits the fraction of the second has, without trailing zeros. */
    static int fractionDigits(byte[] bytes, int start, int end) {
        int point = start + TIMESTAMP;
        if (point >= end || bytes[point] != '.') {
            return 0;
        }
        int last = endOfDigits(bytes, point + 1, end) - 1;
        while (bytes[last] == '0') {
            last--;
        }
        return last - point;
    }

    static int endOfDigits(byte[] bytes, int start, int end) {
        int at = start;
        while (at < end && bytes[at] >= '0' && bytes[at] <= '9') {
            at++;
        }
        return at;
    }

    private static boolean isDate(byte[] bytes, int at) {
        if (bytes[at + 4] != '-' || bytes[at + 7] != '-') {
            return false;
        }
        int year = year(bytes, at);
        int month = pair(bytes, at + 5);
        int day = pair(bytes, at + 8);
        return year >= 1
                && year <= 9999
                && month >= 1
                && month <= 12
                && day >= 1
                && (day <= 28 || day <= Month.of(month).length(Year.isLeap(year)));
    }

    private static boolean isClock(byte[] bytes, int at) {
        return (bytes[at] == 'T' || bytes[at] == ' ')
                && pair(bytes, at + 1) < 24
                && bytes[at + 3] == ':'
                && pair(bytes, at + 4) < 60
                && bytes[at + 6] == ':'
                && pair(bytes, at + 7) < 60;
    }

    private static boolean isOffset(byte[] bytes, int at, int end) {
        if (end - at < 3) {
            return end - at == 1 && bytes[at] == 'Z';
        }
        return (bytes[at] == '+' || bytes[at] == '-')
                && pair(bytes, at + 1) < 16
                && (end - at == 3 || (end - at == 6 && bytes[at + 3] == ':' && pair(bytes, at + 4) < 60));
    }

    /** Two digits as a number; beyond every limit if they are not digits. */
    private static int pair(byte[] bytes, int at) {
        int tens = bytes[at] - '0';
        int ones = bytes[at + 1] - '0';
        return tens >= 0 && tens <= 9 && ones >= 0 && ones <= 9 ? 10 * tens + ones : 10_000;
    }
}

package dev.loadproof.warehouse.jdbc;

import dev.loadproof.config.Names;
import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Domain;
import dev.loadproof.warehouse.types.Kind;
import dev.loadproof.warehouse.types.Numbers;
import dev.loadproof.warehouse.types.Operand;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Spells a value as its {@link Domain} prescribes, which the other engines do in SQL. */
final class JavaSpelling {
    private static final Pattern UUID_SHAPE = Pattern.compile(Domain.UUID_SHAPE);
    private static final Pattern ISO_TIME = Pattern.compile(
            "(\\d{4}-\\d\\d-\\d\\d)?[T ]?(\\d\\d:\\d\\d(?::\\d\\d(?:\\.\\d{1,9})?)?)? ?(Z|[-+]\\d\\d(?::?\\d\\d)?)?");

    private static final Pattern DURATION = Pattern.compile("(-?)(\\d{2,3}):(\\d\\d):(\\d\\d(?:\\.\\d+)?)");

    private JavaSpelling() {}
    /** A value that is not of its column's type, which SQLite allows, is spelled so that it equals only the same stray value. */
    static String of(Object value, Operand operand) {
        Domain domain = operand.domain();
        if (value instanceof byte[] bytes) {
            return (domain == Domain.BINARY ? "" : domain == Domain.TEXT_FORM ? "\\x" : "(blob) \\x")
                    + HexFormat.of().formatHex(bytes);
        }
        String text = value.toString();
        if (operand.type().isDuration() && domain != Domain.TEXT_FORM) {
            Matcher parts = DURATION.matcher(text);
            if (parts.matches() && (domain == Domain.INTERVAL || !isWithinADay(parts))) {
                return duration(parts, domain);
            }
        }
        return switch (domain) {
            case TEXT_FORM ->
                operand.type().kind() == Kind.INTEGER
                                && operand.type().isBitString()
                                && operand.otherType().isBitString()
                                && text.matches("\\d+")
                        ? StringUtils.leftPad(
                                new BigInteger(text).toString(2), operand.type().size(), '0')
                        : text;
            case NUMBER, DOUBLE, REAL, DOUBLE_OR_NUMBER, REAL_OR_NUMBER -> number(value, operand);
            case PADDED_TEXT -> StringUtils.stripEnd(text, " ");
            case UUID -> UUID_SHAPE.matcher(text).matches() ? Names.fold(text) : text;
            case DATE, TIMESTAMP, INSTANT, TIME, UTC_TIME ->
                time(value instanceof String ? parsed(text, operand.type()) : value, operand)
                        .orElseGet(() -> stray(value));
            case BINARY -> stray(value);
            default -> text;
        };
    }

    private static boolean isWithinADay(Matcher duration) {
        return duration.group(1).isEmpty() && Integer.parseInt(duration.group(2)) < 24;
    }

    private static String duration(Matcher parts, Domain domain) {
        if (domain != Domain.INTERVAL) {
            return parts.group().replaceFirst("\\.0*$|(\\.\\d*[1-9])0*$", "$1");
        }
        return "0 "
                + Duration.parse(parts.group(1) + "PT" + parts.group(2) + "H" + parts.group(3) + "M" + parts.group(4)
                                + "S")
                        .toNanos();
    }

    private static String stray(Object value) {
        return value instanceof String ? "'" + value + "'" : "(" + value + ")";
    }

    private static String number(Object value, Operand operand) {
        if (value instanceof Double floating) {
            return (operand.type().isFourByteFloat()
                    ? Domain.REAL.canonical(Float.toString(floating.floatValue()))
                    : operand.domain() == Domain.REAL && Float.isFinite(floating.floatValue())
                            ? Float.toString(floating.floatValue())
                            : Domain.DOUBLE.canonical(floating.toString()));
        }
        return value instanceof Boolean flag
                ? flag ? "1" : "0"
                : value instanceof Number ? Numbers.plain(new BigDecimal(value.toString())) : stray(value);
    }

    private static Object parsed(String text, ColumnType type) {
        Matcher parts = ISO_TIME.matcher(text);
        if (!parts.matches() || (parts.group(1) == null && parts.group(2) == null)) {
            return text;
        }
        try {
            LocalTime time = parts.group(2) == null ? LocalTime.MIDNIGHT : LocalTime.parse(parts.group(2));
            ZoneOffset offset = parts.group(3) != null
                    ? ZoneOffset.of(parts.group(3))
                    : type.kind() == Kind.ZONED_TIMESTAMP ? ZoneOffset.UTC : null;
            if (parts.group(1) == null) {
                return offset == null ? time : time.atOffset(offset);
            }
            LocalDateTime moment = LocalDate.parse(parts.group(1)).atTime(time);
            return offset == null ? moment : moment.atOffset(offset);
        } catch (DateTimeException noSuchTime) {
            return text;
        }
    }

    private static Optional<String> time(Object value, Operand operand) {
        if (value instanceof OffsetTime zoned) {
            return Optional.of(clock(zoned.withOffsetSameInstant(ZoneOffset.UTC).toLocalTime()));
        }
        if (value instanceof LocalTime time) {
            return Optional.of(clock(time.minusSeconds(
                    operand.needsZone() ? operand.fixedOffset().orElse(0) : 0)));
        }
        Object local = value instanceof LocalDate day ? day.atStartOfDay() : value;
        if (local instanceof LocalDateTime zoneless) {
            if (!operand.needsZone()) {
                return Optional.of(moment(zoneless, operand));
            }
            local = zoneless.atZone(operand.zone()).withLaterOffsetAtOverlap().toOffsetDateTime();
        }
        return local instanceof OffsetDateTime zoned
                ? Optional.of(moment(zoned.withOffsetSameInstant(ZoneOffset.UTC).toLocalDateTime(), operand))
                : Optional.empty();
    }

    private static String moment(LocalDateTime moment, Operand operand) {
        int year = moment.getYear();
        String day = year > 0
                ? moment.toLocalDate().toString().replace("+", "")
                : String.format(Locale.ROOT, "%04d-%tm-%<td", 1 - year, moment);
        boolean isDay = operand.domain() == Domain.DATE && moment.toLocalTime().equals(LocalTime.MIDNIGHT);
        return day + (isDay ? "" : " " + clock(moment.toLocalTime())) + (year > 0 ? "" : " BC");
    }

    private static String clock(LocalTime time) {
        return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
    }
}

package dev.loadproof.files;

import static java.util.Objects.requireNonNullElse;

import dev.loadproof.warehouse.types.ColumnType;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.regex.Pattern;

/** Instants within PostgreSQL's ranges and arrays, which an export prints in the time zone of its session. */
final class PrintedInstants {
    private static final Pattern INSTANT = Pattern.compile(
            "(?<!\\d)(\\d{4}-\\d\\d-\\d\\d)[ T](\\d\\d:\\d\\d:\\d\\d)(\\.\\d+)?([+-]\\d\\d(?::\\d\\d){0,2})(?=\")");

    private static final DateTimeFormatter TO_THE_SECOND =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);

    private PrintedInstants() {}

    static boolean areIn(ColumnType type) {
        return type.declared().matches("tstz(multi)?range(\\[])?|timestamp(\\(\\d\\))? with time zone\\[]");
    }

    /** As our own sessions print them. */
    static String inUtc(String text) {
        return INSTANT.matcher(text).replaceAll(found -> {
            try {
                OffsetDateTime moment = LocalDateTime.parse(found.group(1) + "T" + found.group(2))
                        .atOffset(ZoneOffset.of(found.group(4)))
                        .withOffsetSameInstant(ZoneOffset.UTC);
                return TO_THE_SECOND.format(moment) + requireNonNullElse(found.group(3), "") + "+00";
            } catch (DateTimeException noInstant) {
                return found.group();
            }
        });
    }
}

package dev.loadproof.model.reference;

import dev.loadproof.config.LoadproofException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** A point in a table's past, as written after an @: a time, or just before or after a load. */
public record Point(@Nullable Instant time, @Nullable String loadId, boolean before) {
    static Point parse(String text) {
        if (text.matches("(?s)(before|after):.+")) {
            return new Point(null, text.substring(text.indexOf(':') + 1), text.startsWith("before"));
        }
        try {
            String iso = text.replace(' ', 'T');
            return new Point(
                    iso.length() == "2026-03-01".length()
                            ? LocalDate.parse(iso).atStartOfDay(ZoneOffset.UTC).toInstant()
                            : OffsetDateTime.parse(iso.matches(".*T[\\d:.]+") ? iso + "Z" : iso)
                                    .toInstant(),
                    null,
                    false);
        } catch (DateTimeException e) {
            throw LoadproofException.invalid(
                    "\"@" + text
                            + "\" names no snapshot. Write @2026-03-01T06:00:00Z, @before:LOAD_ID or @after:LOAD_ID; a name that holds @ goes in double quotes.");
        }
    }

    @Override
    public String toString() {
        return time != null ? time.toString() : (before ? "before:" : "after:") + loadId;
    }
}

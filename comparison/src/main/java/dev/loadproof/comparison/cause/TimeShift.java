package dev.loadproof.comparison.cause;

import dev.loadproof.comparison.ColumnPair;
import dev.loadproof.model.outcome.Cause;
import dev.loadproof.warehouse.types.Domain;
import dev.loadproof.warehouse.types.Kind;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Times moved by one amount; or, as a time zone does, by one in winter and another in summer. */
record TimeShift(Duration amount, @Nullable Duration otherAmount) implements ChangePattern {

    /** A source time and what it was shifted by. */
    record Sighting(LocalDateTime source, Duration amount) {}

    private static final Duration QUARTER_HOUR = Duration.ofMinutes(15);
    private static final Duration WIDEST_ZONE_GAP = Duration.ofHours(26);

    /** The seasonal shift of some real zone, in either direction, if one fits nine in ten of the sightings. */
    static Optional<TimeShift> seasonal(Duration one, Duration other, List<Sighting> sightings) {
        boolean fitsAZone = one.minus(other).abs().compareTo(Duration.ofHours(1)) <= 0
                && ZoneId.getAvailableZoneIds().stream()
                        .map(ZoneId::of)
                        .anyMatch(zone -> fits(
                                        sightings,
                                        seen -> zone.getRules()
                                                .getOffset(seen.source.toInstant(ZoneOffset.UTC))
                                                .getTotalSeconds())
                                || fits(
                                        sightings,
                                        seen -> -zone.getRules()
                                                .getOffset(seen.source)
                                                .getTotalSeconds()));
        boolean isOrdered = one.compareTo(other) < 0;
        return fitsAZone
                ? Optional.of(new TimeShift(isOrdered ? one : other, isOrdered ? other : one))
                : Optional.empty();
    }

    private static boolean fits(List<Sighting> sightings, ToLongFunction<Sighting> seconds) {
        return FrequentItems.isNineInTen(
                sightings.stream()
                        .filter(seen -> seconds.applyAsLong(seen) == seen.amount.toSeconds())
                        .count(),
                sightings.size());
    }

    /** A time of day wraps around at midnight, so its shift is taken the short way. */
    static Duration aroundTheClock(Duration shift) {
        long day = Duration.ofDays(1).toNanos();
        return Duration.ofNanos(day / 2 - Math.floorMod(day / 2 - shift.toNanos(), day));
    }

    @Override
    public Cause cause() {
        return Cause.TIME_SHIFT;
    }

    @Override
    public String detail() {
        return "shifted by " + spell(amount)
                + (otherAmount == null ? "" : " or " + spell(otherAmount) + ", following daylight saving time");
    }

    private static String spell(Duration shift) {
        Duration size = shift.abs();
        List<String> parts = new ArrayList<>();
        if (size.toDays() > 0) {
            parts.add(Words.counted(size.toDays(), "day"));
        }
        if (!size.equals(Duration.ofDays(size.toDays()))) {
            parts.add(LocalTime.MIDNIGHT.plus(size).toString());
        }
        return (shift.isNegative() ? "-" : "+") + String.join(" ", parts);
    }

    @Override
    public boolean isCheap() {
        return amount.abs().compareTo(WIDEST_ZONE_GAP) > 0 || amount.toNanos() % QUARTER_HOUR.toNanos() != 0;
    }

    @Override
    public List<SuggestedRule> rules(ColumnPair column) {
        Kind kind = column.source().type().kind();
        if (otherAmount != null || amount.toNanosPart() != 0 || !(kind.hasDate() || kind.isTimeOfDay())) {
            return List.of();
        }
        String moved = amount.isNegative() ? "{} - " : "{} + ";
        long seconds = amount.abs().toSeconds();
        return List.of(SuggestedRule.normalize(
                column.domain() == Domain.DATE
                        ? moved + amount.abs().toDays()
                        : moved + "INTERVAL '"
                                + (seconds % 60 == 0 ? seconds / 60 + " minutes'" : seconds + " seconds'"),
                "{}"));
    }
}

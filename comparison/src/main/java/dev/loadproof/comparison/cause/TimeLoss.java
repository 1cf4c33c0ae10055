package dev.loadproof.comparison.cause;

import dev.loadproof.comparison.ColumnPair;
import dev.loadproof.config.Names;
import dev.loadproof.model.outcome.Cause;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.List;
import java.util.function.Consumer;

/** A time that has lost its finer parts. */
record TimeLoss(Unit unit, boolean isRounded) implements ChangePattern {

    /** The likelier come first. */
    enum Unit {
        SECOND("whole seconds", 1_000_000_000L),
        MILLISECOND("milliseconds", 1_000_000L),
        MICROSECOND("microseconds", 1_000L),
        MINUTE("whole minutes", 60_000_000_000L),
        HOUR("whole hours", 3_600_000_000_000L),
        DAY("the date", 86_400_000_000_000L),
        TENTH("tenths of a second", 100_000_000L),
        HUNDREDTH("hundredths of a second", 10_000_000L),
        FOUR_DIGITS("4 places of a second", 100_000L),
        FIVE_DIGITS("5 places of a second", 10_000L),
        SEVEN_DIGITS("7 places of a second", 100L);

        private final String words;
        private final long nanos;

        Unit(String words, long nanos) {
            this.words = words;
            this.nanos = nanos;
        }
    }

    private static final List<Unit> UNITS = List.of(Unit.values());

    static void find(LocalDateTime target, Duration shift, Consumer<ChangePattern> found) {
        if (shift.abs().toDays() > 0) {
            return;
        }
        long nanos = shift.toNanos();
        for (Unit unit : UNITS) {
            if (target.toLocalTime().toNanoOfDay() % unit.nanos != 0) {
                continue;
            }
            if (nanos < 0 && -nanos < unit.nanos) {
                found.accept(new TimeLoss(unit, false));
            }
            // Nothing rounds to hours or days; a shift by a zone's offset could look so.
            if (unit.nanos <= Unit.MINUTE.nanos && 2 * Math.abs(nanos) <= unit.nanos) {
                found.accept(new TimeLoss(unit, true));
            }
        }
    }

    @Override
    public Cause cause() {
        return Cause.TIME_PRECISION;
    }

    @Override
    public String detail() {
        return (isRounded ? "rounded to " : "cut to ") + unit.words;
    }

    @Override
    public int rank() {
        return 2 * UNITS.indexOf(unit) + (isRounded ? 1 : 0);
    }

    @Override
    public List<SuggestedRule> rules(ColumnPair column) {
        if (!column.source().type().kind().hasDate()
                || unit.compareTo(Unit.DAY) > 0
                || (isRounded && unit == Unit.MICROSECOND)) {
            return List.of();
        }
        String value = isRounded ? "{} + INTERVAL '" + unit.nanos / 2000 + " microseconds'" : "{}";
        return List.of(SuggestedRule.normalize("date_trunc('" + Names.fold(unit.name()) + "', " + value + ")", "{}"));
    }
}

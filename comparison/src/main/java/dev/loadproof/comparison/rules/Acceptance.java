package dev.loadproof.comparison.rules;

import dev.loadproof.comparison.ColumnPair;
import dev.loadproof.model.Role;
import dev.loadproof.model.option.Accept;
import dev.loadproof.warehouse.types.Domain;
import dev.loadproof.warehouse.types.Numbers;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.EnumSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** An accept rule as a test of two canonical values. */
final class Acceptance {
    private static final Set<Domain> NUMBERS =
            EnumSet.of(Domain.NUMBER, Domain.DOUBLE, Domain.REAL, Domain.DOUBLE_OR_NUMBER, Domain.REAL_OR_NUMBER);
    private static final Set<Domain> TIMES =
            EnumSet.of(Domain.DATE, Domain.TIMESTAMP, Domain.INSTANT, Domain.TIME, Domain.UTC_TIME);

    private Acceptance() {}
    /** Empty if the rule measures a distance, and the column has none. */
    static Optional<BiPredicate<@Nullable String, @Nullable String>> of(Accept rule, ColumnPair column) {
        Domain domain = column.domain();
        if (rule instanceof Accept.Values values) {
            Predicate<@Nullable String> source = is(values.source(), column, Role.SOURCE);
            Predicate<@Nullable String> target = is(values.target(), column, Role.TARGET);
            return Optional.of((one, other) -> source.test(one) && target.test(other));
        }
        if (!NUMBERS.contains(domain) && !(TIMES.contains(domain) && rule instanceof Accept.Within)) {
            return Optional.empty();
        }
        return Optional.of((one, other) -> {
            BigDecimal source = amountOf(one, domain);
            BigDecimal target = amountOf(other, domain);
            if (source == null || target == null) {
                return false;
            }
            BigDecimal allowed = rule instanceof Accept.Within within
                    ? within.distance()
                    : ((Accept.WithinRelative) rule).share().multiply(source.abs());
            return source.subtract(target).abs().compareTo(allowed) <= 0;
        });
    }
    /** A rule may write 1.50 for 1.5, or a day for its midnight. */
    private static Predicate<@Nullable String> is(@Nullable String written, ColumnPair column, Role role) {
        if (written == null) {
            return Objects::isNull;
        }
        Domain domain = column.domain();
        BigDecimal amount = amountOf(written, domain);
        String canonical = domain == Domain.STRUCTURE ? domain.canonical(written) : written;
        return value -> {
            if (value == null) {
                return false;
            }
            BigDecimal found = amountOf(value, domain);
            return (amount != null && found != null)
                    ? amount.compareTo(found) == 0
                    : value.equals(canonical)
                            || domain.display(value, column.on(role).type()).equals(written);
        };
    }
    /** A number, or a time in seconds; null for anything else. */
    private static @Nullable BigDecimal amountOf(@Nullable String value, Domain domain) {
        if (value == null || !TIMES.contains(domain)) {
            return value != null && NUMBERS.contains(domain) && Numbers.isFinite(value) ? new BigDecimal(value) : null;
        }
        try {
            LocalDateTime time = value.indexOf(':') < 0
                    ? LocalDate.parse(value).atStartOfDay()
                    : value.indexOf('-') < 0
                            ? LocalTime.parse(value).atDate(LocalDate.EPOCH)
                            : LocalDateTime.parse(value.replace(' ', 'T'));
            Instant instant = time.toInstant(ZoneOffset.UTC);
            return BigDecimal.valueOf(instant.getEpochSecond()).add(BigDecimal.valueOf(instant.getNano(), 9));
        } catch (DateTimeException endless) {
            return null;
        }
    }
}

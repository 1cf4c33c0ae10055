package dev.loadproof.comparison.repair;

import static java.util.Objects.requireNonNullElse;

import dev.loadproof.comparison.ColumnPair;
import dev.loadproof.comparison.PreparedComparison;
import dev.loadproof.model.option.PerSide;
import dev.loadproof.warehouse.repair.RepairSql;
import dev.loadproof.warehouse.types.Column;
import dev.loadproof.warehouse.types.Domain;
import dev.loadproof.warehouse.types.Kind;
import dev.loadproof.warehouse.types.Numbers;
import dev.loadproof.warehouse.types.Operand;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A compared column, and how a source's value travels into it as text.
 *
 * @param position among the compared columns
 * @param stored the target's column, before any normalize rule
 * @param written the source's value that is written, and the column that it must then equal
 * @param ownText SQL for that value in the engine's own text, where both sides have one engine and that keeps more
 */
record RepairedColumn(
        int position,
        Column stored,
        ColumnPair compared,
        ColumnPair written,
        Operand target,
        @Nullable String ownText) {
    private static final BigDecimal SECONDS_PER_DAY = BigDecimal.valueOf(86_400);

    static RepairedColumn of(PreparedComparison comparison, int position, RepairSql sql) {
        ColumnPair compared = comparison.columns().get(position);
        ColumnPair raw = comparison.pairing().rawColumns().stream()
                .filter(pair -> pair.name().equals(compared.name()))
                .findFirst()
                .orElse(compared);
        ColumnPair written = leavesTargetAlone(compared) ? compared : raw;
        boolean isAlike = comparison
                        .source()
                        .dialect()
                        .getClass()
                        .equals(comparison.target().dialect().getClass())
                && written.source().type().kind() == raw.target().type().kind()
                && sql.ownText("", raw.target().type()).isPresent();
        return new RepairedColumn(
                position,
                raw.target(),
                compared,
                written,
                comparison.target().operand(written),
                isAlike
                        ? sql.ownText(
                                        comparison.source().operand(written).sql(),
                                        written.source().type())
                                .orElse(null)
                        : null);
    }

    private static boolean leavesTargetAlone(ColumnPair pair) {
        return pair.normalize() == null
                || requireNonNullElse(pair.normalize().sql().target(), "{}").equals("{}");
    }

    /** A rule that changes the target's value cannot be undone; but the same value passes the same rule alike. */
    boolean hasValueToWrite() {
        PerSide rule = compared.normalize() == null
                ? PerSide.NEITHER
                : compared.normalize().sql();
        return leavesTargetAlone(compared) || Objects.equals(rule.source(), rule.target());
    }

    String name() {
        return stored.name();
    }

    /** Its name in the script's temporary table, where it must not hide a column that a filter names. */
    String staged() {
        return "lp_" + (position + 1);
    }

    /** Whether the target's values have the same canonical text here as against their own like. */
    boolean isComparedAsStored() {
        return compared.normalize() == null && (compared.domain() == Domain.of(stored.type(), stored.type()));
    }

    /** Whether the target's own = finds a row by this column's text, and so can use an index. */
    boolean canLookUp() {
        return isComparedAsStored()
                && !stored.nullable()
                && Set.of(Domain.NUMBER, Domain.TEXT, Domain.UUID, Domain.DATE, Domain.TIMESTAMP, Domain.INSTANT)
                        .contains(compared.domain());
    }

    /** The text that {@link #valueOf} reads. JSON keeps its layout. */
    String textOf(String spelled) {
        Domain domain = written.domain();
        if (domain == Domain.STRUCTURE) {
            return spelled;
        }
        if (stored.type().kind() == Kind.FLOAT) {
            return domain.display(spelled, stored.type());
        }
        String canonical = domain.canonical(spelled);
        return domain == Domain.INTERVAL ? inUnits(canonical) : target.needsZone() ? inZone(canonical) : canonical;
    }

    String valueOf(String text, RepairSql sql) {
        return ownText == null ? sql.fromText(text, target) : "CAST(" + text + " AS " + stored.type() + ")";
    }

    private static String inUnits(String interval) {
        int space = interval.indexOf(' ');
        if (space < 0) {
            return interval;
        }
        BigDecimal[] days =
                new BigDecimal(interval.substring(space + 1)).movePointLeft(9).divideAndRemainder(SECONDS_PER_DAY);
        return interval.substring(0, space) + " months " + Numbers.plain(days[0]) + " days " + Numbers.plain(days[1])
                + " seconds";
    }

    /** From UTC to the zone in which the target's zoneless values are read. */
    private String inZone(String utc) {
        try {
            return written.domain() == Domain.UTC_TIME
                    ? DateTimeFormatter.ISO_LOCAL_TIME.format(LocalTime.parse(utc)
                            .plusSeconds(target.fixedOffset().orElseThrow()))
                    : DateTimeFormatter.ISO_LOCAL_DATE_TIME
                            .format(LocalDateTime.ofInstant(Instant.parse(utc.replace(' ', 'T') + "Z"), target.zone()))
                            .replace('T', ' ');
        } catch (DateTimeException endless) {
            return utc;
        }
    }
}

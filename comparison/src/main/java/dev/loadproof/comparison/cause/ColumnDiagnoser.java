package dev.loadproof.comparison.cause;

import static java.util.Objects.requireNonNullElse;

import dev.loadproof.comparison.ColumnPair;
import dev.loadproof.model.Role;
import dev.loadproof.model.outcome.Cause;
import dev.loadproof.warehouse.types.Domain;
import dev.loadproof.warehouse.types.Kind;
import dev.loadproof.warehouse.types.Numbers;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The evidence on one changed column. Each changed cell votes for every pattern that would explain it. */
final class ColumnDiagnoser {

    private record Exchange(
            @Nullable String source, @Nullable String target) {}

    private static final int PATTERNS_KEPT = 48;
    private static final int SIGHTINGS_KEPT = 200;
    private static final int MOST_EXCHANGES = 3;
    private static final int LONGEST_EXCHANGED = 100;
    private static final int LONGEST_NUMBER = 80;

    private final ColumnPair column;
    private final Domain domain;
    private final Sampler sampler = new Sampler();
    private final FrequentItems<ChangePattern> votes = new FrequentItems<>(PATTERNS_KEPT);
    private final List<TimeShift.Sighting> sightings = new ArrayList<>();
    private final Random random = new Random(1);
    private final Set<Exchange> exchanges = new LinkedHashSet<>();
    private long changes;
    private long weighed;
    private long shifts;
    private boolean sawOnlyAscii = true;

    ColumnDiagnoser(ColumnPair column) {
        this.column = column;
        this.domain = column.domain();
    }

    void add(@Nullable String source, @Nullable String target) {
        changes++;
        if (exchanges.size() <= MOST_EXCHANGES) {
            exchanges.add(new Exchange(source, target));
        }
        int weight = sampler.nextWeight();
        if (weight == 0) {
            return;
        }
        weighed += weight;
        Consumer<ChangePattern> found = pattern -> votes.add(pattern, weight).seenOn(requireNonNullElse(source, ""));
        if (source == null || target == null) {
            Texts.findNull(source, target, found);
            return;
        }
        sawOnlyAscii = sawOnlyAscii && Texts.isAscii(source) && Texts.isAscii(target);
        switch (domain) {
            case NUMBER, DOUBLE, REAL, DOUBLE_OR_NUMBER, REAL_OR_NUMBER -> asNumbers(source, target, found);
            case DATE, TIMESTAMP, INSTANT, TIME, UTC_TIME -> asTimes(source, target, found);
            case TEXT, PADDED_TEXT, TEXT_FORM, UUID -> {
                Texts.find(source, target, found);
                Truncation.find(source, target, found);
                // Staging tables often hold everything as text.
                asNumbers(source, target, found);
                asTimes(source, target, found);
            }
            case STRUCTURE, BINARY, INTERVAL -> {}
        }
    }

    private void asNumbers(String source, String target, Consumer<ChangePattern> found) {
        if (isNumber(source) && isNumber(target) && column.source().type().kind() != Kind.BOOLEAN) {
            BigDecimal before = new BigDecimal(source);
            BigDecimal after = new BigDecimal(target);
            if (before.compareTo(after) != 0) {
                Rounding.find(before, after, found);
                Scaling.find(before, after, found);
                if (domain == Domain.DOUBLE) {
                    Rounding.findNarrowed(Double.parseDouble(source), Double.parseDouble(target), found);
                }
            }
        }
    }

    /** Arithmetic on a text such as 1e999999999 would never end. */
    private static boolean isNumber(String text) {
        return text.length() <= LONGEST_NUMBER
                && text.indexOf('e') < 0
                && text.indexOf('E') < 0
                && Numbers.isFinite(text);
    }

    private void asTimes(String source, String target, Consumer<ChangePattern> found) {
        LocalDateTime before = Moment.parse(source);
        LocalDateTime after = before == null ? null : Moment.parse(target);
        if (before == null || after == null || before.equals(after)) {
            return;
        }
        if (Moment.isSwapped(before, after)) {
            found.accept(TextChange.DAY_AND_MONTH);
        }
        Duration shift = Duration.between(before, after);
        if (domain == Domain.TIME || domain == Domain.UTC_TIME) {
            shift = TimeShift.aroundTheClock(shift);
        }
        TimeLoss.find(after, shift, found);
        found.accept(new TimeShift(shift, null));
        // A reservoir, so that every season is in it.
        long place = shifts++ < SIGHTINGS_KEPT ? sightings.size() : random.nextLong(shifts);
        if (place == sightings.size() && place < SIGHTINGS_KEPT) {
            sightings.add(new TimeShift.Sighting(before, shift));
        } else if (place < SIGHTINGS_KEPT) {
            sightings.set((int) place, new TimeShift.Sighting(before, shift));
        }
    }

    Optional<ChangePattern> pattern() {
        List<Map.Entry<ChangePattern, FrequentItems.Count>> ranked = votes.commonestFirst();
        Optional<ChangePattern> best = ranked.stream()
                .filter(entry -> FrequentItems.isNineInTen(entry.getValue().votes(), weighed))
                .filter(entry -> !entry.getKey().isCheap() || entry.getValue().wasSeenOnSeveralValues())
                .min(Comparator.<Map.Entry<ChangePattern, FrequentItems.Count>, Cause>comparing(
                                entry -> entry.getKey().cause())
                        .thenComparingLong(entry -> -entry.getValue().votes())
                        .thenComparingInt(entry -> entry.getKey().rank()))
                .map(Map.Entry::getKey);
        return best.or(() -> seasonalShift(ranked));
    }

    long changes() {
        return changes;
    }

    /** At least so many changes do not fit the pattern. It is only known while every change has been examined. */
    long unexplained() {
        Optional<ChangePattern> pattern = pattern();
        return changes > Sampler.EXAMINED_IN_FULL
                ? 0
                : changes
                        - votes.commonestFirst().stream()
                                .filter(entry -> pattern.equals(Optional.of(entry.getKey())))
                                .mapToLong(entry -> entry.getValue().votes())
                                .sum();
    }

    boolean sawOnlyAscii() {
        return sawOnlyAscii;
    }

    private Optional<TimeShift> seasonalShift(List<Map.Entry<ChangePattern, FrequentItems.Count>> ranked) {
        List<Duration> amounts = new ArrayList<>();
        long explained = 0;
        for (Map.Entry<ChangePattern, FrequentItems.Count> entry : ranked) {
            if (amounts.size() < 2 && entry.getKey() instanceof TimeShift shift && !shift.isCheap()) {
                amounts.add(shift.amount());
                explained += entry.getValue().votes();
            }
        }
        return amounts.size() == 2 && FrequentItems.isNineInTen(explained, weighed)
                ? TimeShift.seasonal(amounts.get(0), amounts.get(1), sightings)
                : Optional.empty();
    }

    /** Without a rule for the pattern, a few recurring exchanges such as UK for GB can be accepted one by one. */
    List<SuggestedRule> rules(boolean mayShowValues) {
        List<SuggestedRule> ofPattern =
                pattern().map(pattern -> pattern.rules(column)).orElse(List.of());
        boolean recur = exchanges.size() <= MOST_EXCHANGES && changes >= 2L * exchanges.size();
        if (!ofPattern.isEmpty()
                || !mayShowValues
                || !recur
                || !exchanges.stream().allMatch(seen -> isWritable(seen.source) && isWritable(seen.target))) {
            return ofPattern;
        }
        return exchanges.stream()
                .map(seen -> SuggestedRule.accept(shown(seen.source, Role.SOURCE), shown(seen.target, Role.TARGET)))
                .toList();
    }

    /** In loadproof.yml, a dollar and a brace would read the environment. */
    private static boolean isWritable(@Nullable String value) {
        return value == null || (value.length() <= LONGEST_EXCHANGED && !value.contains("${"));
    }

    private @Nullable String shown(@Nullable String value, Role side) {
        return value == null ? null : domain.display(value, column.on(side).type());
    }
}

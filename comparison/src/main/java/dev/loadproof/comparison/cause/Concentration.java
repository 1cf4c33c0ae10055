package dev.loadproof.comparison.cause;

import dev.loadproof.comparison.PreparedComparison;
import dev.loadproof.comparison.ReadTransactions;
import dev.loadproof.comparison.Side;
import dev.loadproof.model.Role;
import java.util.Comparator;
import java.util.List;

/** Says where a group of rows concentrates. A condition counts only if so many of them would hardly meet it by chance. */
final class Concentration {

    private record Counted(Surplus.Common common, long inTable) {}

    private static final int MOST_CONDITIONS_COUNTED = 50;
    private static final int MOST_SENTENCES = 2;
    private static final double BY_CHANCE = 0.01;

    private final ReadTransactions reads;
    private final Surplus surplus;
    private final Side side;

    Concentration(PreparedComparison comparison, ReadTransactions reads, Surplus surplus) {
        this.reads = reads;
        this.surplus = surplus;
        this.side = surplus.group().side == Role.SOURCE ? comparison.source() : comparison.target();
    }

    List<String> describe() {
        List<Surplus.Common> conditions =
                surplus.conditions().stream().limit(MOST_CONDITIONS_COUNTED).toList();
        if (surplus.distinctRows() < 2 || conditions.isEmpty()) {
            return List.of();
        }
        Census census = Census.of(
                reads, side, conditions.stream().map(Surplus.Common::condition).toList());
        return conditions.stream()
                .map(common -> new Counted(common, census.count(common.condition())))
                .filter(condition -> isTelling(condition, census.rows(), conditions.size()))
                .sorted(Comparator.comparingLong(Counted::inTable))
                .limit(MOST_SENTENCES)
                .map(this::sentence)
                .toList();
    }

    private boolean isTelling(Counted counted, long tableRows, int conditionsTried) {
        // No row at all meets the condition where a rule has rewritten the column's values.
        if (counted.inTable == 0 || counted.inTable == tableRows) {
            return false;
        }
        boolean isWholeSlice = counted.common.isUniversal() && counted.inTable == rowsOfAWholeSlice();
        if (counted.common.condition() instanceof RowCondition.Between) {
            // Any rows lie within their own range; it means something only if no other row does.
            return isWholeSlice && surplus.distinctRows() > 2;
        }
        double usual = (double) counted.inTable / tableRows;
        double seen = counted.common.share();
        // Chernoff's bound on the chance of so large a share among rows picked at random.
        double surprise =
                seen * Math.log(seen / usual) + (seen < 1 ? (1 - seen) * Math.log((1 - seen) / (1 - usual)) : 0);
        return isWholeSlice
                || (seen > usual && conditionsTried * Math.exp(-surplus.distinctRows() * surprise) < BY_CHANCE);
    }

    /** Beside its surplus copies, a side holds each repeated row once more. */
    private long rowsOfAWholeSlice() {
        boolean areCopies =
                surplus.group() == Surplus.Group.COPIES_IN_SOURCE || surplus.group() == Surplus.Group.COPIES_IN_TARGET;
        return surplus.rows() + (areCopies ? surplus.distinctRows() : 0);
    }

    private String sentence(Counted counted) {
        Surplus.Common common = counted.common;
        String howMany = common.isUniversal() ? "all " : Math.min(99, (int) (100 * common.share())) + "% of the ";
        return howMany + Words.counted(surplus.rows(), surplus.group().noun) + " have "
                + common.condition().column().name() + " " + common.condition().words();
    }
}

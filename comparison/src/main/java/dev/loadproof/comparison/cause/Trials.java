package dev.loadproof.comparison.cause;

import dev.loadproof.comparison.Key;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.option.TableOptions;
import dev.loadproof.model.outcome.Differences;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Tries rules out on the tables themselves, a limited number of times. */
public final class Trials {
    private static final int MOST = 20;

    private final Key key;
    private final Differences before;
    private final long sourceRows;
    private final Function<TableOptions, Optional<Differences>> diffUnder;
    private int left = MOST;

    /** The function compares the same rows under further options; it gives nothing if that fails or cannot be done. */
    public Trials(
            Key key, Differences before, long sourceRows, Function<TableOptions, Optional<Differences>> diffUnder) {
        this.key = key;
        this.before = before;
        this.sourceRows = sourceRows;
        this.diffUnder = diffUnder;
    }

    /** The differences without any new rule. */
    Differences before() {
        return before;
    }

    long sourceRows() {
        return sourceRows;
    }

    /** The rows that have a partner, whether or not it is equal. */
    long paired() {
        return sourceRows - before.removed();
    }

    /** Whether at most so many rows have changed in the column under these options, and no more rows than before lack a partner. */
    boolean leave(long changes, String column, Map<String, Object> options) {
        if (key.columns().isEmpty()) {
            return differing(before.rows(), options).isPresent();
        }
        Map<String, Object> narrowed = new HashMap<>(options);
        narrowed.put(TableOption.INCLUDE.key(), List.of(column));
        return differing(before.rows() + changes, narrowed)
                .filter(after -> after.added() <= before.added() && after.removed() <= before.removed())
                .filter(after -> after.columns().stream()
                        .noneMatch(changed -> changed.name().equals(column) && changed.changed() > changes))
                .isPresent();
    }

    /** The differences under these options, unless there are more than so many. */
    Optional<Differences> differing(long most, Map<String, Object> options) {
        if (!before.exact() || left-- <= 0) {
            return Optional.empty();
        }
        TableOptions limits = TableOptions.of(Map.of(
                TableOption.KEY.key(), key.names(),
                TableOption.MAX_DIFFERENCES.key(), 0,
                TableOption.STOP_AFTER.key(), Math.min(most + 1, Integer.MAX_VALUE)));
        return diffUnder
                .apply(TableOptions.of(options).then(limits))
                .filter(after -> after.exact() && after.rows() <= most);
    }
}

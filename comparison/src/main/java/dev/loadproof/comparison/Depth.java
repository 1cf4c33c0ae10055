package dev.loadproof.comparison;

import dev.loadproof.model.option.Sample;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.option.TableOption.Level;
import dev.loadproof.model.option.TableOptions;
import java.util.List;
import java.util.Optional;

/** Which levels a comparison looks at.
 *
 * @param alwaysMeasures whether metrics are part of the check, and not only of an explanation */
public record Depth(
        boolean schema, boolean rows, boolean alwaysMeasures, boolean measuresMismatches, Optional<Sample> sample) {
    public static Depth of(TableOptions options) {
        Optional<List<Level>> given = options.get(TableOption.LEVELS);
        List<Level> levels = given.orElse(List.of(Level.SCHEMA, Level.ROWS));
        boolean rows = levels.contains(Level.ROWS);
        Optional<Sample> sample = options.get(TableOption.SAMPLE_PARTITIONS).filter(any -> rows);
        return new Depth(
                levels.contains(Level.SCHEMA),
                rows,
                levels.contains(Level.METRICS) || sample.isPresent(),
                given.isEmpty(),
                sample);
    }

    public boolean readsEveryRow() {
        return rows && sample.isEmpty();
    }

    /** Whether the rows are all that there is to check, with no metrics beside them. */
    public boolean isRowsAlone() {
        return readsEveryRow() && !alwaysMeasures;
    }

    /** What goes uncompared at this depth, if anything. */
    public List<String> shortfall() {
        return readsEveryRow()
                ? List.of()
                : List.of(
                        rows
                                ? "rows were compared in a sample of the partitions only"
                                : "no rows were compared; add rows to levels for a proof");
    }
}

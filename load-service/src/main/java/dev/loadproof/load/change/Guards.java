package dev.loadproof.load.change;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Setting;
import dev.loadproof.model.option.RejectLimit;
import dev.loadproof.warehouse.load.Source;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The options min-rows and max-rejects. A load outside them fails, and changes nothing.
 *
 * @param rejects where bad rows are set aside, if they are
 */
record Guards(
        int minRows, List<RejectLimit> maxRejects, @Nullable Path rejects) {
    static final List<String> KEYS = List.of("min-rows", "max-rejects");

    static Guards of(Setting request, @Nullable Path rejects) {
        return new Guards(
                request.integerOr("min-rows", 0, Integer.MAX_VALUE, 0),
                request.find("max-rejects").map(RejectLimit::read).stream().toList(),
                rejects);
    }

    void require(Source.Staged staged) {
        long good = sum(staged.good());
        long bad = sum(staged.rejected());
        for (RejectLimit limit : maxRejects) {
            if (!limit.allows(bad, good + bad)) {
                throw LoadproofException.invalid(
                        bad + " of the " + (good + bad) + " rows are bad, which is more than --max-rejects " + limit
                                + " allows. " + rejects + " lists them. Correct the files, or raise the limit.");
            }
        }
        if (good < minRows) {
            throw LoadproofException.invalid(
                    "The files have " + good + (bad > 0 ? " good" : "") + (good == 1 ? " row" : " rows")
                            + ", and --min-rows asks for " + minRows + ". Check the export, or lower the limit.");
        }
    }

    /** What a load that has passed should say about its rows, having deleted so many. */
    List<String> warnings(Source.Staged staged, long deleted) {
        long bad = sum(staged.rejected());
        List<String> warnings = new ArrayList<>();
        if (bad > 0) {
            warnings.add(bad + " bad rows were set aside in " + rejects + ", and are not part of the proof.");
        }
        if (sum(staged.good()) == 0) {
            warnings.add((bad > 0 ? "Every row of the files was rejected" : "The files have no rows")
                    + (deleted > 0 ? ", and the load deleted " + deleted + " of the table's" : "")
                    + ". To make such a load fail, set --min-rows or --max-rejects.");
        }
        return warnings;
    }

    private static long sum(List<Long> byFile) {
        return byFile.stream().reduce(0L, Long::sum);
    }
}

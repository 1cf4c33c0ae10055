package dev.loadproof.fingerprint.plan;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.configuration.Config;
import dev.loadproof.configuration.Pair;
import dev.loadproof.model.ComparisonRef;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.option.TableOptions;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.model.run.Origin;
import java.util.List;
import java.util.Map;

/** Decides which comparisons count towards the state of their tables. */
record Tracking(Config config) {
    private static final TableOptions UNTRACKED = TableOptions.of(Map.of(TableOption.TRACK.key(), "false"));

    /** Snapshots do not, nor does a request that changes what a configured pair compares. */
    TableOptions settledFor(TableOptions options, Pair asked, List<TableReference> tables) {
        List<String> names = tables.stream().map(TableReference::table).toList();
        List<Pair> configured = asked.name() != null
                ? List.of(asked.asConfigured())
                : config.pairs().stream()
                        .filter(pair -> tables.size() == 2 && pair.mayCompare(tables.get(0), tables.get(1)))
                        .toList();
        boolean isNoPairs = !configured.isEmpty()
                && configured.stream()
                        .map(pair -> pair.optionsFor(names))
                        .allMatch(own -> options.reshapes(own) || !own.get(TableOption.TRACK));
        return isNoPairs || tables.stream().anyMatch(table -> table.at() != null) ? options.then(UNTRACKED) : options;
    }

    /** For the scope of a comparison that ended before it had a spec. */
    Map<String, String> ofUnplanned(Origin origin, ComparisonRef ref) {
        try {
            Pair pair = origin instanceof Origin.Asked asked
                    ? config.pairFor(asked)
                    : ref.pair() == null ? null : config.pairsByName().get(ref.pair());
            return pair != null
                    ? (pair.choice().isAll() ? pair.optionsFor(List.of()) : UNTRACKED).tracking()
                    : ref.pair() == null ? Map.of() : UNTRACKED.tracking();
        } catch (LoadproofException wrongRequest) {
            // A connection that is missing leaves a configured pair unchecked; a pair that is missing has no state.
            return ref.pair() != null && config.pairsByName().containsKey(ref.pair()) ? Map.of() : UNTRACKED.tracking();
        }
    }
}

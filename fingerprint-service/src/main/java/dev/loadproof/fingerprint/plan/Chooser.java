package dev.loadproof.fingerprint.plan;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.configuration.TableChoice;
import dev.loadproof.model.ComparisonRef;
import dev.loadproof.model.option.TableOptions;
import dev.loadproof.model.reference.Wildcard;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Narrows the plan of a pair to the tables that its request has chosen. */
record Chooser(TableChoice choice, Plan plan) {
    /** A name that fits no table leaves nothing to compare, so that a slip cannot pass for a success. */
    void run() {
        if (choice.isAll() || plan.scans().isEmpty()) {
            return;
        }
        List<ComparisonRef> all = plan.announcement().comparisons();
        Map<String, TableOptions> chosen = new HashMap<>();
        try {
            Set<ComparisonRef> named = choice.named().isEmpty()
                    ? Set.copyOf(all)
                    : choice.named().stream()
                            .flatMap(name -> fitting(name, all).stream())
                            .collect(Collectors.toSet());
            Names<String> keyed = Names.of(choice.keysByTable().keySet());
            named.stream()
                    .filter(this::isLeftOpen)
                    .forEach(ref -> (choice.keysByTable().isEmpty()
                                    ? Optional.of(TableOptions.NONE)
                                    : keyed.find(TableChoice.nameOf(ref.target()))
                                            .map(choice.keysByTable()::get))
                            .ifPresent(keys -> chosen.put(ref.comparisonId(), keys)));
            if (chosen.isEmpty() && !choice.keysByTable().isEmpty()) {
                throw LoadproofException.invalid("The keys are those of other tables, such as \""
                        + keyed.names().get(0)
                        + "\". Give the differences of this comparison, or a file with no column \"table\".");
            }
        } finally {
            plan.choose(chosen);
        }
    }

    private boolean isLeftOpen(ComparisonRef ref) {
        Set<String> only = choice.only();
        return !choice.skipped().contains(TableChoice.nameOf(ref.target()))
                && (only == null
                        || sidesOf(ref)
                                .map(TableChoice::nameOf)
                                .map(Names::fold)
                                .anyMatch(only::contains));
    }

    /** The exact spelling first. */
    private List<ComparisonRef> fitting(String name, List<ComparisonRef> all) {
        Wildcard pattern = new Wildcard(name);
        return Stream.<Predicate<String>>of(name::equals, pattern::matches)
                .map(fits -> all.stream()
                        .filter(ref -> sidesOf(ref)
                                .flatMap(side -> TableChoice.namesOf(side).stream())
                                .anyMatch(fits))
                        .toList())
                .filter(found -> !found.isEmpty())
                .findFirst()
                .orElseThrow(() -> LoadproofException.invalid(plan.excluded().stream()
                        .filter(table -> table.pattern() != null
                                && TableChoice.namesOf(table.table()).stream().anyMatch(pattern::matches))
                        .findFirst()
                        .map(table -> table.table() + " is left out by \"" + table.pattern()
                                + "\" in exclude-tables. Remove that, or name another table.")
                        .orElseGet(() -> "There is no table \"" + name + "\" among those to compare."
                                + Names.of(all.stream()
                                                .flatMap(Chooser::sidesOf)
                                                .map(TableChoice::nameOf)
                                                .toList())
                                        .suggestionFor(name))));
    }

    private static Stream<String> sidesOf(ComparisonRef ref) {
        return Stream.concat(Stream.ofNullable(ref.source()), Stream.of(ref.target()));
    }
}

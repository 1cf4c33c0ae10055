package dev.loadproof.report.export;

import dev.loadproof.model.outcome.MismatchKind;
import dev.loadproof.model.outcome.Scope;
import dev.loadproof.report.result.Result;
import dev.loadproof.report.result.Run;
import dev.loadproof.schemas.Verdict;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The heads under which a sign-off accounts for every result. Each result has exactly one. */
enum Standing {
    MATCHED("Matched"),
    MATCHED_UNDER_RULES("Matched under rules"),
    MATCHED_IN_PART("Matched in the keys or partitions checked"),
    DIFFERENT("Different"),
    UNPROVEN("Unproven"),
    ON_ONE_SIDE("On one side only");

    final String title;

    Standing(String title) {
        this.title = title;
    }

    static Standing of(Result result) {
        if (result.is(Verdict.MISMATCH)) {
            return result.kinds().contains(MismatchKind.MISSING_TABLE.name())
                            || result.kinds().contains(MismatchKind.EXTRA_TABLE.name())
                    ? ON_ONE_SIDE
                    : DIFFERENT;
        }
        if (!result.is(Verdict.MATCH)) {
            return UNPROVEN;
        }
        if (Set.of(Scope.Part.KEYS.name(), Scope.Part.PARTITIONS.name())
                .contains(result.scope().coverage())) {
            return MATCHED_IN_PART;
        }
        return result.rules().stream().anyMatch(rule -> rule.excused() > 0) ? MATCHED_UNDER_RULES : MATCHED;
    }

    /** The tables under each head that has any, then the excluded ones with their patterns. */
    static Map<String, List<String>> tablesOf(Run run) {
        Map<String, List<String>> heads = new LinkedHashMap<>();
        run.listedResults().stream()
                .collect(Collectors.groupingBy(
                        Standing::of, TreeMap::new, Collectors.mapping(Standing::nameOf, Collectors.toList())))
                .forEach((standing, tables) -> heads.put(standing.title, tables));
        run.provenance()
                .excludedTables()
                .forEach(table -> heads.computeIfAbsent(
                                table.pattern() == null
                                        ? "Compared as a partition of another table"
                                        : "Excluded by " + table.pattern(),
                                first -> new ArrayList<>())
                        .add(table.table()));
        return heads;
    }

    private static String nameOf(Result result) {
        return result.kinds().contains(MismatchKind.MISSING_TABLE.name())
                ? String.valueOf(result.source())
                : result.target();
    }
}

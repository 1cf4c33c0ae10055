package dev.loadproof.report.export;

import static java.util.stream.Collectors.joining;

import dev.loadproof.model.outcome.Finding;
import dev.loadproof.report.result.Result;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The schema warnings that most migrations have on most tables, folded into a line for each sort. JSON keeps every one. */
final class HarmlessFindings {
    private static final int PLACES_SHOWN = 5;
    private static final Pattern SORT = Pattern.compile(
            "(?:^|: )(the target is wider|only the target has a limit|the types differ, but their values are compared|Only the \\w+ allows NULL|The columns are in a different order)[.]$");

    private record Place(Result result, Result.Finding finding) {}

    private HarmlessFindings() {}

    static boolean includes(Result.Finding finding) {
        return sortOf(finding).isPresent();
    }

    private static Optional<String> sortOf(Result.Finding finding) {
        return SORT.matcher(finding.message())
                .results()
                .map(sort -> sort.group(1))
                .filter(any -> finding.level().equals(Finding.Level.WARNING.name()))
                .findFirst();
    }

    static List<String> of(List<Result> results) {
        Map<String, List<Place>> bySort = new LinkedHashMap<>();
        for (Result result : results) {
            result.schema()
                    .forEach(finding -> sortOf(finding)
                            .ifPresent(sort -> bySort.computeIfAbsent(sort, first -> new ArrayList<>())
                                    .add(new Place(result, finding))));
        }
        Function<Place, String> name =
                place -> Stream.of(results.size() > 1 ? place.result.target() : null, place.finding.column())
                        .filter(Objects::nonNull)
                        .collect(joining("."));
        return bySort.entrySet().stream()
                .map(sort -> {
                    List<Place> places = sort.getValue();
                    Place first = places.get(0);
                    return places.size() == 1
                            ? (name.apply(first).isEmpty() ? "" : name.apply(first) + ": ") + first.finding.message()
                            : sort.getKey() + " in "
                                    + Terminal.counted(
                                            places.size(), first.finding.column() == null ? "table" : "column")
                                    + ": "
                                    + Wording.some(places.stream().map(name).toList(), PLACES_SHOWN);
                })
                .toList();
    }
}

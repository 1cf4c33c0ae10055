package dev.loadproof.comparison.rules;

import dev.loadproof.comparison.ColumnPair;
import dev.loadproof.comparison.PreparedComparison;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.option.Accept;
import dev.loadproof.model.option.TableOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** The accept and normalize rules of one comparison, and how many rows each has excused. */
public final class RuleEvaluator {
    private record Excuse(String rule, BiPredicate<@Nullable String, @Nullable String> covers) {}

    private final Map<Integer, List<Excuse>> byColumn = new HashMap<>();
    private final Map<Integer, Integer> rawColumns = new LinkedHashMap<>();
    private final Map<String, Long> excused = new LinkedHashMap<>();
    private final List<ColumnPair> columns;

    public RuleEvaluator(PreparedComparison comparison) {
        columns = comparison.columns();
        for (int i = 0; i < columns.size(); i++) {
            if (columns.get(i).normalize() != null && comparison.hashed().size() > columns.size()) {
                rawColumns.put(i, columns.size() + rawColumns.size());
                excused.put(String.valueOf(columns.get(i).normalize()), 0L);
            }
        }
        for (Accept rule : comparison.option(TableOption.ACCEPT)) {
            for (int position : comparison.pairing().selectedBy(rule.columns())) {
                ColumnPair column = columns.get(position);
                Optional<BiPredicate<@Nullable String, @Nullable String>> test = Acceptance.of(rule, column);
                if (test.isEmpty()
                        && rule.columns().column() != null
                        && comparison.spec().options().own(TableOption.ACCEPT).contains(rule)) {
                    throw LoadproofException.invalid("The rule \"" + rule + "\" measures a distance, but "
                            + column.name() + " is " + column.source().type()
                            + ". Use source and target, or normalize the column to a number.");
                }
                String name = comparison.disclosure().rule(rule, column.name());
                test.ifPresent(covers -> {
                    byColumn.computeIfAbsent(position, first -> new ArrayList<>())
                            .add(new Excuse(name, covers));
                    excused.putIfAbsent(name, 0L);
                });
            }
        }
    }

    public boolean isEmpty() {
        return excused.isEmpty();
    }
    /** Whether an accept rule is for the column at that position. */
    public boolean mayAccept(int column) {
        return byColumn.containsKey(column);
    }
    /** The positions of the columns in which two rows differ beyond what rules allow. Each rule that was needed is credited with so many rows. */
    public List<Integer> unexcused(List<@Nullable String> source, List<@Nullable String> target, long rows) {
        List<Integer> changed = new ArrayList<>();
        Set<String> needed = new HashSet<>();
        for (int i = 0; i < columns.size(); i++) {
            String one = source.get(i);
            String other = target.get(i);
            Integer rawColumn = rawColumns.isEmpty() ? null : rawColumns.get(i);
            if (!Objects.equals(one, other)) {
                Optional<Excuse> excuse = Optional.ofNullable(byColumn.get(i))
                        .flatMap(rules -> rules.stream()
                                .filter(rule -> rule.covers.test(one, other))
                                .findFirst());
                if (excuse.isPresent()) {
                    needed.add(excuse.get().rule);
                } else {
                    changed.add(i);
                }
            } else if (rawColumn != null && !Objects.equals(source.get(rawColumn), target.get(rawColumn))) {
                needed.add(String.valueOf(columns.get(i).normalize()));
            }
        }
        needed.forEach(rule -> excused.merge(rule, rows, Long::sum));
        return changed;
    }
    /** Every rule that applies to a column, with the rows in which it has excused a difference. */
    public Map<String, Long> effects() {
        return excused;
    }
}

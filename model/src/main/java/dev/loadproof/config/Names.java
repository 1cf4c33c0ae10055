package dev.loadproof.config;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds things by name: the exact spelling first, else ignoring case if that is unambiguous. */
public final class Names<T> {
    private final Map<String, T> exact = new LinkedHashMap<>();
    private final Map<String, List<String>> spellings = new HashMap<>();

    public Names(Collection<? extends T> things, Function<? super T, String> nameOf) {
        for (T thing : things) {
            String name = nameOf.apply(thing);
            if (exact.putIfAbsent(name, thing) == null) {
                spellings
                        .computeIfAbsent(fold(name), folded -> new ArrayList<>())
                        .add(name);
            }
        }
    }

    public static Names<String> of(Collection<String> names) {
        return new Names<>(names, Function.identity());
    }

    public static String fold(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    public Optional<T> find(String name) {
        if (exact.containsKey(name)) {
            return Optional.of(exact.get(name));
        }
        List<String> candidates = spellings.getOrDefault(fold(name), List.of());
        if (candidates.size() > 1) {
            throw LoadproofException.invalid(
                    "\"" + name + "\" could be " + String.join(" or ", candidates) + ". Spell it exactly.");
        }
        return candidates.stream().findFirst().map(exact::get);
    }

    /** Pairs two sets of names: equal spellings first, then those that alone differ only in case. */
    public static Map<String, String> pairUp(Collection<String> left, Collection<String> right) {
        Set<String> inLeft = Set.copyOf(left);
        Set<String> inRight = Set.copyOf(right);
        Map<String, List<String>> leftOver = byFoldedName(left, inRight);
        Map<String, List<String>> rightOver = byFoldedName(right, inLeft);
        Map<String, String> pairs = new LinkedHashMap<>();
        for (String name : left) {
            List<String> candidates = rightOver.getOrDefault(fold(name), List.of());
            if (inRight.contains(name)) {
                pairs.put(name, name);
            } else if (candidates.size() == 1
                    && leftOver.getOrDefault(fold(name), List.of()).size() == 1) {
                pairs.put(name, candidates.get(0));
            }
        }
        return pairs;
    }

    /** As above, after giving some of the left names the new ones that the right side knows them by. */
    public static Map<String, String> pairUp(
            Collection<String> left, Collection<String> right, Map<String, String> renames) {
        Names<String> inLeft = of(left);
        Names<String> inRight = of(right);
        Map<String, String> renamed = new HashMap<>();
        renames.forEach((from, to) -> inLeft.find(from)
                .ifPresent(one -> inRight.find(to)
                        .filter(other -> !renamed.containsValue(other))
                        .ifPresent(other -> renamed.put(one, other))));
        Map<String, String> others = pairUp(
                left.stream().filter(name -> !renamed.containsKey(name)).toList(),
                right.stream().filter(name -> !renamed.containsValue(name)).toList());
        Map<String, String> pairs = new LinkedHashMap<>();
        left.forEach(name -> Optional.ofNullable(renamed.getOrDefault(name, others.get(name)))
                .ifPresent(other -> pairs.put(name, other)));
        return pairs;
    }

    private static Map<String, List<String>> byFoldedName(Collection<String> names, Set<String> except) {
        return names.stream().filter(name -> !except.contains(name)).collect(Collectors.groupingBy(Names::fold));
    }

    /** A sentence that offers the nearest name, with a leading space; empty when there are no names. */
    public String suggestionFor(String name) {
        return exact.keySet().stream()
                .min(Comparator.comparingInt(
                        known -> LevenshteinDistance.getDefaultInstance().apply(fold(known), fold(name))))
                .map(nearest -> " The nearest is \"" + nearest + "\".")
                .orElse("");
    }

    public List<String> names() {
        return List.copyOf(exact.keySet());
    }
}

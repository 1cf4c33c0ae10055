package dev.loadproof.fingerprint.poll;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.configuration.Pair;
import dev.loadproof.files.FileSet;
import dev.loadproof.model.Role;
import dev.loadproof.model.reference.FileReference;
import dev.loadproof.model.reference.FileRoots;
import dev.loadproof.model.reference.Reference;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.ChangeSignal;
import dev.loadproof.warehouse.Listing;
import dev.loadproof.warehouse.Warehouses;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One look at a polled pair: its sources and targets, paired as the planner pairs them, and their signals. */
public final class Survey {
    /**
     * A source and its target.
     *
     * @param existing the tables among them that are known to be there
     */
    record Twins(
            PollNote.Subject subject,
            PollTimes times,
            List<Reference> sides,
            List<String> tokens,
            List<Listing.Entry> existing) {
        String key() {
            return subject.key();
        }
    }

    /** The tokens of twins that are on neither side any more. */
    static final List<String> GONE = List.of(SignalReader.ABSENT, SignalReader.ABSENT);

    /** A side with no signal is not looked at, and counts as present. */
    private record Side(Reference reference, boolean isAbsent, Listing.@Nullable Entry entry) {
        static Side of(Listing.Entry entry) {
            return new Side(entry.table(), false, entry);
        }
    }

    private final Pair pair;
    private final SignalReader signals;
    private final Map<Reference, Listing> listings = new HashMap<>();
    private final List<Twins> twins = new ArrayList<>();
    private final Set<String> foldedNames;

    public Survey(Pair pair, Warehouses warehouses) {
        this.pair = pair;
        this.signals = new SignalReader(warehouses);
        Map<List<Side>, PollTimes> polled = new LinkedHashMap<>();
        for (List<Side> sides :
                pair.isSweep() ? sweep() : List.of(List.of(single(pair.source()), single(pair.target())))) {
            PollTimes.of(pair.optionsFor(subjectOf(sides).tables()))
                    .filter(times ->
                            !sides.stream().allMatch(side -> side.isAbsent || !signals.hasSignal(side.reference)))
                    .ifPresent(times -> polled.put(sides, times));
        }
        Map<Reference, String> tokens = signals.tokensOf(polled.keySet().stream()
                .flatMap(List::stream)
                .filter(side -> !side.isAbsent)
                .map(Side::reference)
                .toList());
        polled.forEach((sides, times) -> twins.add(new Twins(
                subjectOf(sides),
                times,
                sides.stream().map(Side::reference).toList(),
                sides.stream()
                        .map(side -> tokens.getOrDefault(side.reference, SignalReader.ABSENT))
                        .toList(),
                sides.stream().flatMap(side -> Stream.ofNullable(side.entry)).toList())));
        foldedNames = twins.stream()
                .flatMap(some -> some.subject.tables().stream())
                .map(Names::fold)
                .collect(Collectors.toSet());
    }

    private PollNote.Subject subjectOf(List<Side> sides) {
        return signals.subjectOf(String.valueOf(pair.name()), sides.get(0).reference, sides.get(1).reference);
    }

    /** How often the pair is looked at: as often as any of its tables asks. Empty if none does. */
    public static Optional<Duration> periodOf(Pair pair) {
        return pair.allOptions()
                .flatMap(options -> PollTimes.of(options).stream())
                .map(PollTimes::every)
                .min(Comparator.naturalOrder());
    }

    List<Twins> twins() {
        return twins;
    }

    /** For twins that were once checked, and are not among those found. Empty if they go on under another spelling, or are no longer polled. */
    Optional<Twins> vanished(PollNote.Subject former) {
        boolean isSeenTo = pair.isSweep()
                ? former.tables().stream()
                        .anyMatch(table -> pair.excludes(table) || foldedNames.contains(Names.fold(table)))
                : !twins.isEmpty();
        return PollTimes.of(pair.optionsFor(former.tables()))
                .filter(times -> !isSeenTo)
                .map(times -> new Twins(former, times, List.of(pair.source(), pair.target()), GONE, List.of()));
    }

    /** Whether a change could be noticed on either side. */
    public boolean seesAnything() {
        return twins.isEmpty()
                ? signals.hasSignal(pair.source()) || signals.hasSignal(pair.target())
                : twins.stream()
                        .flatMap(some -> some.tokens.stream())
                        .anyMatch(token -> !token.equals(SignalReader.SILENT));
    }

    /** A sentence on each side whose changes go unnoticed, in whole or in part. */
    public List<String> blindSpots() {
        List<String> sentences = new ArrayList<>();
        for (Role role : Role.values()) {
            if ((role == Role.SOURCE ? pair.source() : pair.target()) instanceof TableReference side) {
                List<Reference> silent = twins.stream()
                        .filter(some -> some.tokens.get(role.index()).equals(SignalReader.SILENT))
                        .map(some -> some.sides.get(role.index()))
                        .toList();
                Optional<ChangeSignal> signal = signals.signalOf(side);
                if (signal.isEmpty() || !silent.isEmpty()) {
                    sentences.add("poll-every has no signal of a change in "
                            + signal.map(some -> silent.get(0)
                                            + (silent.size() > 1 ? " and " + (silent.size() - 1) + " more" : "") + ": "
                                            + some.gaps())
                                    .orElse(side + ": the engine of connection " + side.connection() + " gives none")
                            + ". Announce those loads, or set full-check-every.");
                }
            }
        }
        return sentences;
    }

    private Listing listingOf(TableReference reference) {
        return listings.computeIfAbsent(reference, first -> signals.list(reference));
    }

    private Side single(Reference reference) {
        if (!signals.hasSignal(reference)) {
            return new Side(reference, false, null);
        }
        if (reference instanceof TableReference table) {
            return listingOf(table).find(table).map(Side::of).orElse(new Side(table, true, null));
        }
        try {
            return new Side(FileSet.resolve((FileReference) reference, FileRoots.ANYWHERE), false, null);
        } catch (LoadproofException e) {
            if (e.category() != LoadproofException.Category.NOT_FOUND) {
                throw e;
            }
            return new Side(reference, true, null);
        }
    }

    private List<List<Side>> sweep() {
        TableReference source = (TableReference) pair.source();
        TableReference target = (TableReference) pair.target();
        Map<String, Listing.Entry> sources = tablesOf(source);
        Map<String, Listing.Entry> targets = tablesOf(target);
        Map<String, String> renames = pair.renames();
        Map<String, String> paired = Names.pairUp(sources.keySet(), targets.keySet(), renames);
        Set<TableReference> swept = Stream.concat(sources.values().stream(), targets.values().stream())
                .map(Listing.Entry::table)
                .collect(Collectors.toSet());
        // The rows of a partition with no counterpart are compared as its parent's.
        Predicate<Listing.Entry> standsAlone =
                entry -> entry.partitionOf().stream().noneMatch(swept::contains);
        List<List<Side>> all = new ArrayList<>();
        sources.forEach((name, entry) -> {
            Listing.Entry twin = targets.remove(paired.get(name));
            if (twin != null || standsAlone.test(entry)) {
                all.add(List.of(
                        Side.of(entry),
                        twin != null ? Side.of(twin) : unlisted(target, renames.getOrDefault(name, name))));
            }
        });
        targets.values().stream()
                .filter(standsAlone)
                .forEach(entry -> all.add(List.of(unlisted(source, entry.table().table()), Side.of(entry))));
        return all;
    }

    private Map<String, Listing.Entry> tablesOf(TableReference pattern) {
        Map<String, Listing.Entry> byName = new LinkedHashMap<>();
        if (signals.hasSignal(pattern)) {
            listingOf(pattern).matching(pattern).stream()
                    .filter(entry -> !pair.excludes(entry.table().table()))
                    .forEach(entry -> byName.put(entry.table().table(), entry));
        }
        return byName;
    }

    private Side unlisted(TableReference pattern, String name) {
        return new Side(pattern.sibling(name), signals.hasSignal(pattern), null);
    }
}

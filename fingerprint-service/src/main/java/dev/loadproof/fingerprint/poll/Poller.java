package dev.loadproof.fingerprint.poll;

import static java.util.Objects.requireNonNull;

import dev.loadproof.configuration.Pair;
import dev.loadproof.configuration.TableChoice;
import dev.loadproof.fingerprint.poll.Survey.Twins;
import dev.loadproof.model.Ids;
import dev.loadproof.model.reference.Reference;
import dev.loadproof.model.run.LoadEvent;
import dev.loadproof.model.run.RunRequest;
import dev.loadproof.warehouse.Catalog;
import dev.loadproof.warehouse.Listing;
import dev.loadproof.warehouse.Warehouses;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides which of a pair's tables to announce: those whose signals have moved since their last check, once they are still.
 * Every instance does so. Ids derive from what was seen, so that two announcements of one change are one load.
 */
public final class Poller {
    /**
     * What a poll calls for.
     *
     * @param runs for what has no table to announce, such as two sets of files, or tables that have been dropped
     */
    public record Noticed(List<LoadEvent> loads, List<RunRequest> runs, List<PollNote> notes) {}

    /** A change that this instance has seen, and that no check has struck off. */
    private record Change(@Nullable PollNote lastCheck, List<String> tokens, Instant since, Instant stillSince) {}

    /** So that their names fit one record. */
    private static final int TWINS_PER_RUN = 500;

    private final Map<String, PollNote> notes = new ConcurrentHashMap<>();
    private final Map<String, Change> changes = new ConcurrentHashMap<>();
    private final Map<Object, Instant> announced = new ConcurrentHashMap<>();

    public void hear(PollNote note) {
        notes.put(note.subject().key(), note);
    }

    /** Nothing counts as announced until the sender has returned. */
    public void poll(Pair pair, Survey survey, Warehouses warehouses, Instant now, Consumer<Noticed> sender) {
        Function<Reference, String> lastCommits = new SignalReader(warehouses).lastCommits();
        Noticed noticed = new Noticed(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        Map<Twins, Change> due = new LinkedHashMap<>();
        List<Twins> all = new ArrayList<>(survey.twins());
        for (PollNote.Subject former : noLongerIn(survey, pair)) {
            survey.vanished(former)
                    .ifPresentOrElse(all::add, () -> noticed.notes.add(PollNote.missing(former, now, Survey.GONE)));
        }
        for (Twins twins : all) {
            PollNote lastCheck = notes.get(twins.key());
            if (lastCheck != null && lastCheck.tokens().equals(twins.tokens())) {
                changes.remove(twins.key());
            } else if (lastCheck != null && isOnlyLate(twins, lastCheck, lastCommits)) {
                noticed.notes.add(
                        PollNote.checked(twins.subject(), lastCheck.at(), twins.tokens(), lastCheck.lastCommits()));
            } else {
                Change change = follow(twins, lastCheck, now);
                if ((isStill(twins, change, now)
                                || !now.isBefore(change.since.plus(twins.times().longestWait())))
                        && !isExpected(twins, lastCheck, now)) {
                    due.put(twins, change);
                }
            }
        }
        if (!due.isEmpty() || !noticed.notes.isEmpty()) {
            announce(pair, due, noticed, now, sender);
        }
    }

    private List<PollNote.Subject> noLongerIn(Survey survey, Pair pair) {
        Set<String> found = survey.twins().stream().map(Twins::key).collect(Collectors.toSet());
        return notes.values().stream()
                .filter(note -> note.subject().pair().equals(pair.name())
                        && !found.contains(note.subject().key())
                        && note.sawAnything())
                .map(PollNote::subject)
                .sorted(Comparator.comparing(PollNote.Subject::key))
                .toList();
    }

    /** Nothing has been committed since the check began, so the signal tells of what that check has read. */
    private static boolean isOnlyLate(Twins twins, PollNote lastCheck, Function<Reference, String> lastCommits) {
        return movedSides(twins, lastCheck)
                .allMatch(side -> !lastCheck.lastCommits().get(side).isEmpty()
                        && Stream.of(
                                        lastCheck.tokens().get(side),
                                        twins.tokens().get(side))
                                .noneMatch(SignalReader.ABSENT::equals)
                        && lastCheck
                                .lastCommits()
                                .get(side)
                                .equals(lastCommits.apply(twins.sides().get(side))));
    }

    private static IntStream movedSides(Twins twins, @Nullable PollNote lastCheck) {
        return IntStream.of(1, 0)
                .filter(side -> lastCheck == null
                        || !lastCheck.tokens().get(side).equals(twins.tokens().get(side)));
    }

    private Change follow(Twins twins, @Nullable PollNote lastCheck, Instant now) {
        return changes.compute(
                twins.key(),
                (key, known) -> known == null || !Objects.equals(known.lastCheck, lastCheck)
                        ? new Change(lastCheck, twins.tokens(), now, now)
                        : known.tokens.equals(twins.tokens())
                                ? known
                                : new Change(lastCheck, twins.tokens(), known.since, now));
    }

    private static boolean isStill(Twins twins, Change change, Instant now) {
        return !now.isBefore(change.stillSince.plus(twins.times().stillness()));
    }

    private boolean isExpected(Twins twins, @Nullable PollNote lastCheck, Instant now) {
        PollNote expected = notes.get(twins.subject().expectation().key());
        return expected != null
                && now.isBefore(expected.until())
                && (lastCheck == null || expected.at().isAfter(lastCheck.at()));
    }

    /** A load starts a check in every pair that has its table, and in the tables that it is a partition of. So one may serve several changes. */
    private synchronized void announce(
            Pair pair, Map<Twins, Change> due, Noticed noticed, Instant now, Consumer<Noticed> sender) {
        Map<Object, Instant> sent = new HashMap<>(announced);
        List<Twins> partitionsFirst = due.keySet().stream()
                .sorted(Comparator.comparingInt(twins -> -twins.existing().stream()
                        .mapToInt(entry -> entry.partitionOf().size())
                        .sum()))
                .toList();
        Map<Twins, String> withoutTables = new LinkedHashMap<>();
        for (Twins twins : partitionsFirst) {
            Change change = requireNonNull(due.get(twins));
            // Planning ends these. Without a note, a table that comes back as it was would keep its error.
            if (twins.tokens().equals(Survey.GONE)
                    || (!pair.isSweep() && twins.tokens().contains(SignalReader.ABSENT))) {
                noticed.notes.add(PollNote.missing(twins.subject(), now, twins.tokens()));
            }
            if (Stream.concat(Stream.of(twins.key()), twins.existing().stream().map(Listing.Entry::table))
                    .anyMatch(
                            subject -> !sent.getOrDefault(subject, Instant.MIN).isBefore(change.stillSince))) {
                continue;
            }
            String id = idOf(twins, change, now);
            List<Reference> moved = movedSides(twins, change.lastCheck)
                    .mapToObj(twins.sides()::get)
                    .toList();
            twins.existing().stream()
                    .max(Comparator.comparing((Listing.Entry entry) -> moved.contains(entry.table()))
                            .thenComparing(entry -> twins.sides().indexOf(entry.table())))
                    .ifPresentOrElse(
                            entry -> {
                                noticed.loads.add(LoadEvent.of(entry.table(), id, null));
                                Stream.concat(Stream.of(entry.table()), entry.partitionOf().stream())
                                        .forEach(table -> sent.put(table, now));
                            },
                            () -> withoutTables.put(twins, id));
            sent.put(twins.key(), now);
        }
        noticed.runs.addAll(runsFor(pair, withoutTables, now));
        sender.accept(noticed);
        announced.putAll(sent);
        due.forEach((twins, change) ->
                changes.put(twins.key(), new Change(change.lastCheck, change.tokens, now, change.stillSince)));
    }

    /** A sweep of some names finds what has become of each: it is missing on one side, or it leaves the state. */
    private static List<RunRequest> runsFor(Pair pair, Map<Twins, String> ids, Instant now) {
        return Catalog.inBatches(List.copyOf(ids.keySet()), TWINS_PER_RUN).stream()
                .map(some -> new RunRequest(
                        CheckNotes.NOTICED
                                + Ids.derivedFrom(some.stream().map(ids::get).toArray(String[]::new)),
                        now,
                        pair.name(),
                        null,
                        null,
                        pair.isSweep()
                                ? Map.of(
                                        TableChoice.ONLY,
                                        some.stream()
                                                .flatMap(twins -> twins.subject().tables().stream())
                                                .distinct()
                                                .toList())
                                : Map.of()))
                .toList();
    }

    /** No two instances see the same tokens of a table that is never still, but they have about the same time. */
    private static String idOf(Twins twins, Change change, Instant now) {
        return CheckNotes.NOTICED
                + Ids.derivedFrom(
                        twins.key(),
                        change.lastCheck == null ? "" : change.lastCheck.at().toString(),
                        isStill(twins, change, now)
                                ? twins.tokens().toString()
                                : String.valueOf(now.toEpochMilli()
                                        / twins.times().longestWait().toMillis()));
    }
}

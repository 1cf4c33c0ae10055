package dev.loadproof.fingerprint.poll;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.Ids;
import dev.loadproof.model.reference.FileReference;
import dev.loadproof.model.reference.Reference;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.Catalog;
import dev.loadproof.warehouse.ChangeSignal;
import dev.loadproof.warehouse.Listing;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.Warehouses;
import java.io.File;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads the change signals of tables and files. */
record SignalReader(Warehouses warehouses) {
    /** The token of what does not exist. */
    static final String ABSENT = "absent";
    /** The token of what gives no signal. */
    static final String SILENT = "silent";

    /** Enough to single out a few tables among thousands. */
    private static final int MOST_REFUSALS = 100;

    Optional<ChangeSignal> signalOf(TableReference table) {
        return warehouses.get(table.connection()).engine().changeSignal();
    }

    boolean hasSignal(Reference side) {
        return !(side instanceof TableReference table) || signalOf(table).isPresent();
    }

    /** What a source and a target go by in notes. A side without a signal is never listed, so its name cannot count in the key. */
    PollNote.Subject subjectOf(String pair, Reference source, Reference target) {
        Function<Reference, String> name =
                side -> side instanceof TableReference table && hasSignal(table) ? table.table() : "";
        return new PollNote.Subject(
                Ids.derivedFrom("poll", pair, name.apply(source), name.apply(target)),
                pair,
                Stream.of(source, target)
                        .flatMap(side ->
                                side instanceof TableReference table ? Stream.of(table.table()) : Stream.empty())
                        .toList());
    }

    Listing list(TableReference reference) {
        try (Session session = warehouses.get(reference.connection()).read()) {
            return signalOf(reference).orElseThrow().list(session, reference);
        }
    }

    /** A token for each of these resolved tables and sets of files. */
    Map<Reference, String> tokensOf(Collection<Reference> sides) {
        Map<Reference, String> tokens = new HashMap<>();
        Map<String, List<TableReference>> byConnection = new HashMap<>();
        for (Reference side : new LinkedHashSet<>(sides)) {
            tokens.put(side, side instanceof FileReference files ? tokenOf(files) : SILENT);
            if (side instanceof TableReference table && hasSignal(table)) {
                byConnection
                        .computeIfAbsent(table.connection(), first -> new ArrayList<>())
                        .add(table);
            }
        }
        byConnection.values().forEach(tables -> read(tables, tokens));
        return tokens;
    }

    /** One broken view or dropped table fails the statement for all, so the list is halved until it stands alone. */
    private void read(List<TableReference> all, Map<Reference, String> tokens) {
        Deque<List<TableReference>> unread = new ArrayDeque<>(List.of(all));
        int refusals = 0;
        while (!unread.isEmpty()) {
            List<TableReference> tables = unread.pop();
            try (Session session = warehouses.get(all.get(0).connection()).read()) {
                tokens.putAll(signalOf(all.get(0)).orElseThrow().tokensOf(session, tables));
            } catch (LoadproofException e) {
                if (e.isOutage() || ++refusals > MOST_REFUSALS) {
                    throw e;
                }
                if (tables.size() > 1) {
                    unread.addAll(Catalog.inBatches(tables, (tables.size() + 1) / 2));
                }
            }
        }
    }

    private static String tokenOf(FileReference files) {
        return Ids.derivedFrom(files.paths().stream()
                .map(File::new)
                .map(file -> file + " " + file.length() + " " + file.lastModified())
                .toArray(String[]::new));
    }

    /** Asks each connection once. The answer is empty where the engine does not tell. */
    Function<Reference, String> lastCommits() {
        Map<String, String> byConnection = new HashMap<>();
        return side -> side instanceof TableReference table && hasSignal(table)
                ? byConnection.computeIfAbsent(table.connection(), connection -> {
                    try (Session session = warehouses.get(connection).read()) {
                        return signalOf(table).orElseThrow().lastCommit(session).orElse("");
                    }
                })
                : "";
    }
}

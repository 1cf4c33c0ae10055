package dev.loadproof.load;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.load.change.Load;
import dev.loadproof.load.table.Target;
import dev.loadproof.model.ComparisonRef;
import dev.loadproof.model.Ids;
import dev.loadproof.model.outcome.Outcome;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.QueryContext;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.Warehouse;
import dev.loadproof.warehouse.Warehouses;
import dev.loadproof.warehouse.ledger.Ledger;
import dev.loadproof.warehouse.ledger.LedgerEntry;
import dev.loadproof.warehouse.load.Writer;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Keeps a load's staged rows until its proof has ended, and holds the table's next load back until then. */
public final class Proofs {
    private static final Duration POLL = Duration.ofMillis(25);
    private static final Duration LONGEST_POLL = Duration.ofSeconds(1);
    private final Warehouses warehouses;
    private final Duration patience;
    private final Duration longestWait;
    private final Map<String, Turns> turns = new ConcurrentHashMap<>();

    /**
     * A table's locks.
     *
     * @param loading held from the wait for the last proof until the load has ended
     * @param writing held to write its ledger, since DuckDB fails a second writer where other engines make it wait
     */
    private record Turns(Object loading, Object writing) {}

    /** By table: the last load that was committed here, which saves reading the ledger when its proof ends. */
    private final Map<String, LedgerEntry> expected = new ConcurrentHashMap<>();

    public Proofs(Warehouses warehouses, Duration patience) {
        this(warehouses, patience, ChronoUnit.CENTURIES.getDuration());
    }

    /** After {@code longestWait} in one go, the wait for a proof fails as a lock does. */
    Proofs(Warehouses warehouses, Duration patience, Duration longestWait) {
        this.longestWait = longestWait;
        this.warehouses = warehouses;
        this.patience = patience;
    }

    private Turns turnsOf(TableReference table) {
        return turns.computeIfAbsent(
                Names.fold(table.connection() + ":" + table.schema() + "." + table.table()),
                first -> new Turns(new Object(), new Object()));
    }

    /** Runs a load alone on its table, however that is named, and again after a wait if it finds the last one {@link #isAwaited}. */
    <T> T inTurn(TableReference named, String loadId, Supplier<T> load) {
        Warehouse warehouse = warehouses.get(named.connection());
        Turns own = turnsOf(withSchema(warehouse, named));
        synchronized (own.loading) {
            while (true) {
                try {
                    synchronized (own.writing) {
                        return load.get();
                    }
                } catch (Load.MustWait e) {
                    awaitLast(warehouse, named, loadId);
                }
            }
        }
    }

    private static TableReference withSchema(Warehouse warehouse, TableReference named) {
        if (named.schema() != null) {
            return named;
        }
        try (Session session = warehouse.write()) {
            return new TableReference(
                    named.connection(),
                    named.database(),
                    session.engine().catalog().defaultSchemaFor(session, named),
                    named.table(),
                    false);
        }
    }

    Load.Done expect(Load.Done done) {
        expected.put(done.table().toString(), done.entry());
        return done;
    }

    boolean isAwaited(LedgerEntry last) {
        return last.proof() == null && last.committedAt().plus(patience).isAfter(Instant.now());
    }

    private void awaitLast(Warehouse warehouse, TableReference named, String nextLoadId) {
        TableReference table;
        try (Session session = warehouse.write()) {
            table = Target.locate(Writer.of(session), named).table();
        }
        Instant giveUpAt = Instant.now().plus(longestWait);
        for (Duration pause = POLL; ; pause = Collections.min(List.of(pause.plus(POLL), LONGEST_POLL))) {
            try (Session session = warehouse.read()) {
                if (new Ledger(session, table)
                        .latest()
                        .filter(last -> isAwaited(last) && !last.loadId().equals(nextLoadId))
                        .isEmpty()) {
                    return;
                }
            }
            if (Instant.now().isAfter(giveUpAt)) {
                throw LoadproofException.unavailable(
                        LoadproofException.LOCKED + ": the last load into " + table + " is still being proved.", null);
            }
            QueryContext.of("").pause(pause);
        }
    }
    /** Takes any final outcome. After a mismatch the staged rows stay, for a retry, until the next load. */
    public void note(Outcome outcome) {
        ComparisonRef ref = outcome.ref();
        String loadId = ref.loadId();
        if (loadId == null
                || ref.source() == null
                || ref.pair() != null
                || !ref.comparisonId().equals(Ids.proofOfLoad(loadId, ref.target()))) {
            return;
        }
        TableReference table = TableReference.parseOne(ref.target());

        synchronized (turnsOf(table).writing) {
            try (Session session = warehouses.get(table.connection()).write()) {
                Ledger ledger = new Ledger(session, table);
                Writer writer = Writer.of(session);
                Optional.ofNullable(expected.remove(table.toString()))
                        .filter(entry -> entry.loadId().equals(loadId))
                        .or(() -> ledger.find(loadId))
                        .filter(entry -> !entry.isProved())
                        .ifPresent(entry -> writer.transaction().commitEach(() -> {
                            ledger.noteProof(
                                    entry.sequence(),
                                    new LedgerEntry.Proof(
                                            outcome.verdict(), outcome.readAt().truncatedTo(ChronoUnit.MICROS)));
                            if (outcome instanceof Outcome.Match) {
                                writer.tables().drop(ledger.proofRows(entry));
                            }
                        }));
            } catch (LoadproofException e) {
                // Without a ledger the load was another tool's. Whatever else is left, the table's next load drops it.
                if (e.isOutage()) {
                    throw e;
                }
            }
        }
    }
}

package dev.loadproof.warehouse.ledger;

import static java.util.Objects.requireNonNull;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.Pin;
import dev.loadproof.model.reference.Point;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.Listing;
import dev.loadproof.warehouse.Relation;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.TimeTravel;
import dev.loadproof.warehouse.Warehouses;
import dev.loadproof.warehouse.types.Column;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;

/** A table's past: by time travel where the engine has it, and elsewhere from the copies that the load service keeps. */
public final class TableSnapshots {
    /** A point that can be compared.
     *
     * @param reference what to write in a comparison */
    public record State(String reference, String loadId, Instant committedAt, long rows) {}

    private static final int MOST_LOADS_LISTED = 100;
    private final Session session;
    private final TableReference table;
    private final Listing listing;
    private final Ledger ledger;

    public TableSnapshots(Session session, TableReference named) {
        this.session = session;
        listing = session.listing(named.database());
        table = listing.require(named).table();
        ledger = new Ledger(session, table);
    }
    /** Newest first. With time travel, how far back they can be read depends on the table's retention. */
    public static List<State> listOf(TableReference table, Warehouses warehouses) {
        try (Session session = warehouses.get(table.connection()).read()) {
            return new TableSnapshots(session, table).list();
        }
    }

    private List<State> list() {
        List<State> states = new ArrayList<>();
        List<Long> kept = ledger.states(listing);
        boolean travels = session.engine().timeTravel().isPresent();
        long latest = Ledger.isIn(listing, table) ? ledger.lastSequence() : 0;
        if (latest == 0 || (!travels && kept.isEmpty())) {
            return states;
        }
        for (LedgerEntry load : ledger.after(travels ? latest - MOST_LOADS_LISTED : (kept.get(0) - 1) / 2)) {
            long before = load.stateAfter() - 1;
            if (kept.contains(before)) {
                long rows = session.count(session.dialect().nameOf(ledger.state(before)));
                states.add(0, stateOf(load, true, rows));
            }
            if (travels || kept.contains(load.stateAfter())) {
                states.add(0, stateOf(load, false, load.rowsAfter()));
            }
        }
        return states;
    }

    private State stateOf(LedgerEntry load, boolean before, long rows) {
        return new State(
                table.at(new Point(null, load.loadId(), before)).toString(), load.loadId(), load.committedAt(), rows);
    }

    public Relation at(Point point, Relation present) {
        Optional<LedgerEntry> load = !Ledger.isIn(listing, table)
                ? Optional.empty()
                : point.loadId() != null ? ledger.find(point.loadId()) : ledger.at(requireNonNull(point.time()));
        if (point.loadId() != null && load.isEmpty()) {
            throw gone(point, "the table has had no such load");
        }
        if (point.before() && load.orElseThrow().details().columnsBefore().isEmpty()) {
            Relation after = at(new Point(null, point.loadId(), false), present);
            return after.readFrom("(SELECT * FROM " + after.from() + " t WHERE 1 = 0)");
        }
        Optional<TimeTravel> travel = session.engine().timeTravel();
        if (travel.isPresent()) {
            return travelled(point, load, present, travel.get());
        }
        long number = load.map(entry -> point.before() ? entry.details().stateBefore() : entry.stateAfter())
                .orElse(0L);
        List<Long> kept = ledger.states(listing);
        if (!kept.contains(number)) {
            throw gone(
                    point,
                    kept.isEmpty()
                            ? "no states of it are kept; set snapshots: N for the table in loadproof.yml"
                            : "that state is not among the " + kept.size() + " that are kept; raise snapshots");
        }
        Relation state = session.describe(ledger.state(number));
        return new Relation(
                state.warehouse(), state.from(), state.columns(), present.primaryKey(), Relation.Origin.TYPED);
    }
    /** Old rows are shown with today's columns, so the ledger says which there were. One that has been dropped since can prove nothing. */
    private Relation travelled(Point point, Optional<LedgerEntry> load, Relation present, TimeTravel travel) {
        Optional<String> commit = load.map(LedgerEntry::queryId);
        if (point.time() == null && commit.isEmpty()) {
            throw gone(point, "its commit was not recorded; name a time");
        }
        Pin pin = point.time() != null ? Pin.at(point.time()) : new Pin(commit.orElseThrow(), null, point.before());
        Relation past = travel.at(present, pin)
                .orElseThrow(() -> gone(point, "it keeps no history; set its DATA_RETENTION_TIME_IN_DAYS"));
        if (load.isEmpty()) {
            return past;
        }
        LedgerEntry.Details details = load.get().details();
        List<Column> columns = point.before() ? details.columnsBefore() : details.columnsAfter();
        Set<String> unreadable = new HashSet<>(past.maskedColumns());
        StringJoiner select = new StringJoiner(", ", "(SELECT ", " FROM " + past.from() + " t)");
        for (Column column : columns) {
            boolean exists = present.columnNames().find(column.name()).isPresent();
            select.add((exists ? "" : "CAST(NULL AS " + column.type() + ") AS ")
                    + session.dialect().quote(column.name()));
            if (!exists) {
                unreadable.add(column.name());
            }
        }
        return new Relation(
                        past.warehouse(),
                        select.toString(),
                        columns,
                        present.primaryKey(),
                        Relation.Origin.TYPED,
                        unreadable)
                .lacking(past.unseen());
    }

    private LoadproofException gone(Point point, String cause) {
        return LoadproofException.notFound(
                table.at(point) + " cannot be read: " + cause + ". See loadproof snapshots " + table + ".");
    }
}

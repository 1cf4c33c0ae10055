package dev.loadproof.comparison;

import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.Warehouse;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/** One read-only transaction per warehouse, so that several queries speak of the same data. */
public final class Snapshot implements AutoCloseable {
    private final Instant takenAt = Instant.now();
    private final Map<Warehouse, Session> sessions = new HashMap<>();

    public Instant takenAt() {
        return takenAt;
    }

    public Session of(Side side) {
        return sessions.computeIfAbsent(side.warehouse(), Warehouse::read);
    }

    @Override
    public void close() {
        sessions.values().forEach(Session::close);
    }
}

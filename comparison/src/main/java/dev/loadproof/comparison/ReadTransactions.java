package dev.loadproof.comparison;

import static java.util.Objects.requireNonNull;

import dev.loadproof.warehouse.QueryContext;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.Warehouse;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** One read-only transaction per warehouse, so that several queries speak of the same data. */
public final class ReadTransactions implements AutoCloseable {

    private final Instant takenAt = Instant.now();
    private final QueryContext context;
    private final Map<Warehouse, Session> sessions = new HashMap<>();
    /** Connections are taken in one order, so that two comparisons cannot wait for each other's. */
    public ReadTransactions(QueryContext context, List<Side> sides) {
        this.context = context;
        try {
            sides.stream()
                    .map(Side::warehouse)
                    .distinct()
                    .sorted(Comparator.comparing(Warehouse::name))
                    .forEach(warehouse -> sessions.put(warehouse, warehouse.read(context)));
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    public Instant takenAt() {
        return takenAt;
    }

    public QueryContext context() {
        return context;
    }

    public Session of(Side side) {
        return requireNonNull(sessions.get(side.warehouse()));
    }
    /** Does the work for each side, in all warehouses at once. */
    public void onEach(List<Side> sides, Consumer<Side> work) {
        atOnce(
                List.copyOf(
                        sides.stream().collect(Collectors.groupingBy(this::of)).values()),
                together -> together.forEach(work));
    }
    /** Runs one statement per warehouse, made of a query for each side and its place in the list. */
    public void union(List<Side> sides, BiFunction<Side, Integer, String> select, Session.RowHandler handler) {
        Map<Session, Deque<StringJoiner>> statements = new LinkedHashMap<>();
        for (int slot = 0; slot < sides.size(); slot++) {
            String query = select.apply(sides.get(slot), slot);
            Deque<StringJoiner> own = statements.computeIfAbsent(of(sides.get(slot)), session -> new ArrayDeque<>());
            if (own.isEmpty()
                    || own.getLast().length() + query.length()
                            > sides.get(slot).dialect().longestStatement()) {
                own.add(new StringJoiner("\nUNION ALL "));
            }
            own.getLast().add(query);
        }
        atOnce(
                List.copyOf(statements.entrySet()),
                own -> own.getValue().forEach(statement -> own.getKey().forEach(statement.toString(), handler)));
    }

    private <T> void atOnce(List<T> items, Consumer<T> work) {
        Workers.forEach(items, items.size(), work, () -> sessions.values().forEach(Session::cancelStatement));
    }

    @Override
    public void close() {
        sessions.values().forEach(Session::close);
    }
}

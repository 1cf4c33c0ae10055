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
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One read-only transaction per warehouse, so that several queries speak of the same data. */
public final class ReadTransactions implements AutoCloseable {

    private final Instant takenAt;
    private final QueryContext context;
    private final Map<Warehouse, Session> sessions = new HashMap<>();
    private final @Nullable RowsInHand inHand;

    /** Connections are taken in one order, so that two comparisons cannot wait for each other's. */
    public ReadTransactions(QueryContext context, List<Side> sides) {
        this.takenAt = Instant.now();
        this.context = context;
        this.inHand = null;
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

    private ReadTransactions(ReadTransactions ended, RowsInHand inHand) {
        this.takenAt = ended.takenAt;
        this.context = ended.context;
        this.inHand = inHand;
    }

    /** What remains of the transactions for a comparison whose every row they have fetched. It has no session. */
    public ReadTransactions leaving(RowsInHand rows) {
        return new ReadTransactions(this, rows);
    }

    public Optional<RowsInHand> inHand() {
        return Optional.ofNullable(inHand);
    }

    public Instant takenAt() {
        return takenAt;
    }

    public QueryContext context() {
        return context;
    }

    public Session of(Side side) {
        return of(side.warehouse());
    }

    private Session of(Warehouse warehouse) {
        if (inHand != null) {
            throw new RowsInHand.NeedsWarehouse();
        }
        return requireNonNull(sessions.get(warehouse));
    }

    /** Does the work for each side, in all warehouses at once. */
    public void onEach(List<Side> sides, Consumer<Side> work) {
        onEach(sides, work, () -> {});
    }

    /** As above, where one side may be waiting for another that fails. */
    public void onEach(List<Side> sides, Consumer<Side> work, Runnable afterFailure) {
        List<List<Side>> bySession = List.copyOf(
                sides.stream().collect(Collectors.groupingBy(side -> of(side))).values());
        Workers.forEach(bySession, bySession.size(), together -> together.forEach(work), () -> {
            afterFailure.run();
            cancelStatements();
        });
    }
    /** Runs one statement per warehouse, made of a query for each side and its place in the list. */
    public void union(List<Side> sides, BiFunction<Side, Integer, String> select, Session.RowHandler handler) {
        run(
                IntStream.range(0, sides.size())
                        .mapToObj(slot -> new Query(sides.get(slot).warehouse(), select.apply(sides.get(slot), slot)))
                        .toList(),
                handler,
                false);
    }

    /** Runs one statement per warehouse, made of its queries, as the last of its transaction. */
    public void endWith(List<Query> queries, Session.RowHandler handler) {
        run(queries, handler, true);
    }

    private void run(List<Query> queries, Session.RowHandler handler, boolean areLast) {
        Map<Session, Deque<StringJoiner>> statements = new LinkedHashMap<>();
        for (Query query : queries) {
            Deque<StringJoiner> own = statements.computeIfAbsent(of(query.warehouse()), session -> new ArrayDeque<>());
            if (own.isEmpty()
                    || own.getLast().length() + query.select().length()
                            > query.warehouse().dialect().longestStatement()) {
                own.add(new StringJoiner("\nUNION ALL "));
            }
            own.getLast().add(query.select());
        }
        atOnce(List.copyOf(statements.entrySet()), own -> {
            for (Deque<StringJoiner> left = own.getValue(); !left.isEmpty(); ) {
                if (areLast && left.size() == 1) {
                    own.getKey().endWithNextQuery();
                }
                own.getKey().forEach(left.remove().toString(), handler);
            }
        });
    }

    private <T> void atOnce(List<T> items, Consumer<T> work) {
        Workers.forEach(items, items.size(), work, this::cancelStatements);
    }

    private void cancelStatements() {
        sessions.values().forEach(Session::cancelStatement);
    }

    @Override
    public void close() {
        sessions.values().forEach(Session::close);
    }
}

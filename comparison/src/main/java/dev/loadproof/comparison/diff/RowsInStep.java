package dev.loadproof.comparison.diff;

import dev.loadproof.comparison.PreparedComparison;
import dev.loadproof.comparison.ReadTransactions;
import dev.loadproof.comparison.Side;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.Role;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads two warehouses at once and pairs their rows by position, holding only a few of the source's at a time. */
final class RowsInStep {
    private static final int CHARACTERS_PER_BATCH = 100_000;

    private static final int CHARACTERS_PER_CELL = 20;

    /** An empty batch ends the rows. */
    private final BlockingQueue<List<@Nullable String[]>> batches = new ArrayBlockingQueue<>(4);

    private volatile boolean isAbandoned;
    private List<@Nullable String[]> filling = new ArrayList<>();
    private long characters;
    private Iterator<@Nullable String[]> emptying = Collections.emptyIterator();
    private boolean hasEnded;

    private RowsInStep() {}

    /** If one side ends first, the handler gets null for it. */
    static void pair(
            ReadTransactions reads,
            PreparedComparison comparison,
            BiConsumer<Side, Consumer<@Nullable String[]>> reader,
            BiConsumer<@Nullable String @Nullable [], @Nullable String @Nullable []> handler) {
        RowsInStep source = new RowsInStep();
        reads.onEach(
                comparison.sides(),
                side -> {
                    if (side.role() == Role.SOURCE) {
                        reader.accept(side, source::add);
                        source.end();
                    } else {
                        reader.accept(side, target -> handler.accept(source.next(), target));
                        for (var rest = source.next(); rest != null; rest = source.next()) {
                            handler.accept(rest, null);
                        }
                    }
                },
                () -> source.isAbandoned = true);
    }

    private void add(@Nullable String[] row) {
        filling.add(row);
        for (String value : row) {
            characters += CHARACTERS_PER_CELL + (value == null ? 0 : value.length());
        }
        if (characters >= CHARACTERS_PER_BATCH) {
            handOver();
        }
    }

    private void end() {
        if (!filling.isEmpty()) {
            handOver();
        }
        handOver();
    }

    private void handOver() {
        List<@Nullable String[]> batch = filling;
        awaited(() -> batches.offer(batch, 50, TimeUnit.MILLISECONDS) ? batch : null);
        filling = new ArrayList<>();
        characters = 0;
    }

    private @Nullable String @Nullable [] next() {
        if (!emptying.hasNext() && !hasEnded) {
            emptying = awaited(() -> batches.poll(50, TimeUnit.MILLISECONDS)).iterator();
            hasEnded = !emptying.hasNext();
        }
        return hasEnded ? null : emptying.next();
    }

    /** Tries until it gets a batch, or the other side has failed. That failure is the one that is reported. */
    private List<@Nullable String[]> awaited(Attempt attempt) {
        try {
            while (!isAbandoned) {
                List<@Nullable String[]> batch = attempt.run();
                if (batch != null) {
                    return batch;
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        throw LoadproofException.unavailable("Reading the other side was broken off.", null);
    }

    @FunctionalInterface
    private interface Attempt {
        @Nullable
        List<@Nullable String[]> run() throws InterruptedException;
    }
}

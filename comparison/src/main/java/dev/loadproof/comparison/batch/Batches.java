package dev.loadproof.comparison.batch;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.Pace;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Deals jobs into batches of about equal size, so that no statement is left running long after the others. */
public final class Batches {
    /** What a table costs beyond its rows, counted in rows. */
    private static final long OVERHEAD = 1000;

    private Batches() {}

    public static <T> List<List<T>> of(List<T> jobs, ToLongFunction<T> rows, Pace pace) {
        int needed = (jobs.size() + pace.pairsPerBatch() - 1) / pace.pairsPerBatch();
        int count = Math.min(jobs.size(), Math.max(needed, pace.atOnce()));
        List<List<T>> batches =
                Stream.<List<T>>generate(ArrayList::new).limit(count).toList();
        long[] weights = new long[count];
        for (T job :
                jobs.stream().sorted(Comparator.comparingLong(rows).reversed()).toList()) {
            int lightest = IntStream.range(0, count)
                    .boxed()
                    .filter(i -> batches.get(i).size() < pace.pairsPerBatch())
                    .min(Comparator.comparingLong(i -> weights[i]))
                    .orElseThrow();
            batches.get(lightest).add(job);
            weights[lightest] += rows.applyAsLong(job) + OVERHEAD;
        }
        return batches;
    }

    /** Does the work for all the items at once. If that fails, halves them until the failure has its one item. */
    public static <T> void isolating(
            List<T> items, Consumer<List<T>> work, BiConsumer<T, LoadproofException> onFailure) {
        if (items.isEmpty()) {
            return;
        }
        try {
            work.accept(items);
        } catch (RuntimeException e) {
            LoadproofException failure = LoadproofException.from(e);
            if (items.size() == 1 || (failure.isOutage() && !failure.message().startsWith(LoadproofException.LOCKED))) {
                items.forEach(item -> onFailure.accept(item, failure));
            } else {
                isolating(items.subList(0, items.size() / 2), work, onFailure);
                isolating(items.subList(items.size() / 2, items.size()), work, onFailure);
            }
        }
    }
}

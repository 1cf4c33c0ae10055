package dev.loadproof.comparison;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs a few jobs at a time. */
public final class Workers {
    private static final ExecutorService THREADS = Executors.newCachedThreadPool(job -> {
        Thread thread = new Thread(job, "loadproof-worker");
        thread.setDaemon(true);
        return thread;
    });

    private Workers() {}
    /** Returns when every job has ended. After a failure no further job starts, and the failure is thrown. */
    public static <T> void forEach(List<T> items, int atOnce, Consumer<T> job) {
        forEach(items, atOnce, job, () -> {});
    }

    static <T> void forEach(List<T> items, int atOnce, Consumer<T> job, Runnable stopOthers) {
        AtomicInteger next = new AtomicInteger();
        AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
        Runnable worker = () -> {
            try {
                for (int i = next.getAndIncrement();
                        i < items.size() && failure.get() == null;
                        i = next.getAndIncrement()) {
                    job.accept(items.get(i));
                }
            } catch (RuntimeException | Error e) {
                if (failure.compareAndSet(null, e)) {
                    stopOthers.run();
                }
            }
        };
        List<CompletableFuture<Void>> others = IntStream.range(1, Math.min(atOnce, items.size()))
                .mapToObj(i -> CompletableFuture.runAsync(worker, THREADS))
                .toList();
        worker.run();
        others.forEach(CompletableFuture::join);
        Throwable first = failure.get();
        if (first instanceof Error error) {
            throw error;
        } else if (first instanceof RuntimeException unchecked) {
            throw unchecked;
        }
    }
}

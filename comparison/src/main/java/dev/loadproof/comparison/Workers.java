package dev.loadproof.comparison;

import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;

/** Runs a few jobs at a time. */
public final class Workers {
    private Workers() {}

    /** Returns when every job has ended, or throws the first failure. */
    public static <T> void forEach(List<T> items, int atOnce, Consumer<T> job) {
        if (items.size() <= 1) {
            items.forEach(job);
            return;
        }
        ExecutorService threads = Executors.newFixedThreadPool(Math.min(atOnce, items.size()));
        try {
            for (Future<?> running : items.stream()
                    .map(item -> threads.submit(() -> job.accept(item)))
                    .toList()) {
                running.get();
            }
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException failure ? failure : new IllegalStateException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted", e);
        } finally {
            threads.shutdownNow();
        }
    }
}

package dev.loadproof.warehouse;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.commons.lang3.function.FailableSupplier;

/** Puts a deadline on a call into a driver that has none, such as one that waits for a silent host. */
final class Deadline {
    static final ExecutorService THREADS = Executors.newCachedThreadPool(job -> {
        Thread thread = new Thread(job, "loadproof-driver");
        thread.setDaemon(true);
        return thread;
    });

    private static final long BETWEEN_CHECKS_MILLIS = 100;

    private Deadline() {}

    /** Gives up after {@code limit}, or when the context ends. A result that comes after that goes to {@code tooLate}. */
    @SuppressWarnings("FutureReturnValueIgnored") // Nobody waits for what comes too late.
    static <T> T call(Duration limit, QueryContext context, FailableSupplier<T, SQLException> call, Consumer<T> tooLate)
            throws SQLException {
        CompletableFuture<T> answer = new CompletableFuture<>();
        THREADS.execute(() -> {
            try {
                answer.complete(call.get());
            } catch (SQLException | RuntimeException | Error e) {
                answer.completeExceptionally(e);
            }
        });
        long start = System.nanoTime();
        try {
            do {
                try {
                    return answer.get(BETWEEN_CHECKS_MILLIS, TimeUnit.MILLISECONDS);
                } catch (TimeoutException notYet) {
                    // The context is looked at between two waits.
                }
            } while (!context.mustEnd() && System.nanoTime() - start < limit.toNanos());
        } catch (ExecutionException e) {
            if (e.getCause() instanceof SQLException failure) {
                throw failure;
            }
            throw ExceptionUtils.asRuntimeException(e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        answer.thenAcceptAsync(tooLate, THREADS);
        throw new SQLTimeoutException(
                context.isOverdue() ? "no answer came within the time limit" : "no answer came", "08001");
    }

    /** Cuts a connection without waiting for its server. */
    static void abort(Connection connection) {
        THREADS.execute(() -> {
            try (connection) {
                connection.abort(Runnable::run);
            } catch (SQLException | RuntimeException | AbstractMethodError cannotAbort) {
                // It has been closed instead.
            }
        });
    }
}

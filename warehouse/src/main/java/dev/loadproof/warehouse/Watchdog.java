package dev.loadproof.warehouse;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Stops a statement in its warehouse once its work is overdue or cancelled, and cuts the connection if that is not heeded. */
final class Watchdog {
    private static final long PERIOD_MILLIS = 100;
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(3);
    private static final Map<Session, Watch> OPEN = new ConcurrentHashMap<>();

    private static final class Watch {
        volatile boolean isCancelling;
        boolean isCut;
        long wantedAt = System.nanoTime();
    }

    static {
        Thread thread = new Thread(Watchdog::patrol, "loadproof-watchdog");
        thread.setDaemon(true);
        thread.start();
    }

    private Watchdog() {}

    static void watch(Session session) {
        OPEN.put(session, new Watch());
    }

    static void forget(Session session) {
        OPEN.remove(session);
    }

    static void stopAllOn(Engine engine) {
        OPEN.keySet().stream()
                .filter(session -> session.engine().equals(engine))
                .forEach(Session::cancelStatement);
    }

    /** Again and again, since a request to cancel is lost if it overtakes its statement. */
    private static void patrol() {
        while (true) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(PERIOD_MILLIS));
            OPEN.forEach(Watchdog::look);
        }
    }

    /** Never waits, since a request to cancel hangs on a silent host like any other. */
    private static void look(Session session, Watch watch) {
        if (!session.context().mustEnd()) {
            watch.wantedAt = System.nanoTime();
        } else if (!watch.isCut
                && System.nanoTime() - watch.wantedAt > PATIENCE_NANOS
                && session.engine() instanceof PooledEngine) {
            watch.isCut = true;

            session.abort();
        } else if (!watch.isCancelling) {
            watch.isCancelling = true;
            Deadline.THREADS.execute(() -> {
                session.cancelIfUnwanted();
                watch.isCancelling = false;
            });
        }
    }
}

package dev.loadproof.warehouse;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Stops a statement in its warehouse once its work is overdue or cancelled. */
final class Watchdog {
    private static final long PERIOD_MILLIS = 100;
    private static final Set<Session> OPEN = ConcurrentHashMap.newKeySet();

    static {
        Thread thread = new Thread(Watchdog::patrol, "loadproof-watchdog");
        thread.setDaemon(true);
        thread.start();
    }

    private Watchdog() {}

    static void watch(Session session) {
        OPEN.add(session);
    }

    static void forget(Session session) {
        OPEN.remove(session);
    }

    static void stopAllOn(Warehouse warehouse) {
        OPEN.stream().filter(session -> session.warehouse().equals(warehouse)).forEach(Session::cancelStatement);
    }

    /** Again and again, since a request to cancel is lost if it overtakes its statement. */
    private static void patrol() {
        while (true) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(PERIOD_MILLIS));
            OPEN.forEach(Session::cancelIfUnwanted);
        }
    }
}

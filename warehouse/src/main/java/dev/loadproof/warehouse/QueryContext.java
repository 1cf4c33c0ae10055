package dev.loadproof.warehouse;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** What a session's statements are for, how long they may take together, and whether they are still wanted. */
public final class QueryContext {
    private static final Duration LONGEST = Duration.ofDays(7);

    private static final int LISTED_CHARACTERS = 150_000;
    private static final String OVERDUE = "The work was stopped at its time limit of ";

    private final String runId;
    private final Duration timeLimit;
    private final BooleanSupplier stopped;
    private volatile @Nullable String silentConnection;
    private boolean isOpenEnded;
    private boolean hasOwnLimit;
    private volatile Duration lockWait = Duration.ZERO;
    private final long startedAt = System.nanoTime();
    private final List<String> statements = new CopyOnWriteArrayList<>();
    private final List<String> queryIds = new CopyOnWriteArrayList<>();

    /** {@code stopped} is asked several times a second, from another thread. */
    public QueryContext(String runId, Duration timeLimit, BooleanSupplier stopped) {
        this.runId = runId;
        this.timeLimit = timeLimit.isZero() || timeLimit.compareTo(LONGEST) > 0 ? LONGEST : timeLimit;
        hasOwnLimit = this.timeLimit.compareTo(LONGEST) < 0;
        this.stopped = stopped;
    }

    /** For work that nobody can cancel and that has no time limit of its own. */
    public static QueryContext of(String runId) {
        QueryContext context = new QueryContext(runId, LONGEST, () -> false);
        context.isOpenEnded = true;
        return context;
    }

    /** Empty for work outside any run. */
    public String runId() {
        return runId;
    }

    public Duration timeLimit() {
        return timeLimit;
    }

    /** Whether the limit is one that was chosen for this work, and not only a bound on work that has none. */
    public boolean hasOwnLimit() {
        return hasOwnLimit;
    }

    /** How long a statement waits for a lock, on an engine that can limit that; zero for as long as the time limit allows. */
    public Duration lockWait() {
        return lockWait;
    }

    /** The context with these limits. A time limit of its own stands. */
    QueryContext under(Duration defaultLimit, Duration longestLockWait) {
        QueryContext limited = isOpenEnded ? new QueryContext(runId, defaultLimit, stopped) : this;
        limited.lockWait = longestLockWait;
        limited.hasOwnLimit = hasOwnLimit;
        return limited;
    }

    void noteSilenceOf(String connection) {
        silentConnection = connection;
    }

    public boolean isOverdue() {
        return System.nanoTime() - startedAt >= timeLimit.toNanos();
    }

    public static boolean isTimeLimit(LoadproofException failure) {
        return failure.message().startsWith(OVERDUE);
    }

    boolean mustEnd() {
        return isOverdue() || stopped.getAsBoolean();
    }

    /** Throws if the work must not go on. */
    public void check() {
        if (silentConnection != null && isOverdue()) {
            throw LoadproofException.unavailable(
                    OVERDUE
                            + Names.fold(timeLimit.toString().substring(2)) + ", and connection " + silentConnection
                            + " does not answer. Check that its server runs and can be reached.",
                    null);
        }
        if (isOverdue()) {
            throw LoadproofException.invalid(OVERDUE
                    + Names.fold(timeLimit.toString().substring(2))
                    + ". Raise time-limit, or narrow the comparison with where or partition-by.");
        }
        if (stopped.getAsBoolean()) {
            throw LoadproofException.invalid("The work was cancelled.");
        }
    }

    /** Waits, unless the work has to end first. */
    public void pause(Duration time) {
        long end = System.nanoTime() + time.toNanos();
        try {
            for (long left = time.toNanos(); left > 0; left = end - System.nanoTime()) {
                check();
                TimeUnit.NANOSECONDS.sleep(Math.min(left, 100_000_000));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw LoadproofException.unavailable("The process is shutting down.", e);
        }
    }

    void noteStatement(String connection, String sql) {
        statements.add("-- on " + connection + "\n" + sql + ";");
    }

    void noteQueryId(String id) {
        queryIds.add(id);
    }

    /** The statements so far that had no bound values, each as it can be run again; as many as fit into an event. */
    public List<String> statements() {
        List<String> fitting = new ArrayList<>();
        long room = LISTED_CHARACTERS;
        for (String statement : statements) {
            room -= statement.length();
            if (room < 0) {
                fitting.add("-- The remaining statements are too long to list.");
                break;
            }
            fitting.add(statement);
        }
        return fitting;
    }

    /** What the warehouse calls the statements so far, if it names them. */
    public List<String> queryIds() {
        return List.copyOf(queryIds);
    }
}

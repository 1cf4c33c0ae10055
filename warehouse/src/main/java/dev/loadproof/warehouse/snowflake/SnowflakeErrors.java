package dev.loadproof.warehouse.snowflake;

import static java.util.Objects.requireNonNullElse;

import dev.loadproof.config.LoadproofException;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import net.snowflake.client.api.exception.SnowflakeSQLException;

/** Words Snowflake's errors for users. Only those known to quote no data keep their text outside the detail. */
final class SnowflakeErrors {
    private static final int NO_TIME_TRAVEL = 707;
    static final int TOO_MUCH_DATA = 90030;

    private static final int CANCELLED = 604;
    private static final int NO_WAREHOUSE = 606;
    private static final int LOCKED = 625;
    private static final int TIMED_OUT = 630;
    private static final int DRIVER_CANCELLED = 200005;
    private static final Set<Integer> SESSION_GONE =
            Set.of(390110, 390111, 390112, 390113, 390114, 390115, 390195, 390318);
    private static final Set<Integer> UNREACHABLE = Set.of(200002, 200015, 200016);

    /** Missing objects, missing privileges and no current database or schema. */
    private static final Set<Integer> OUT_OF_REACH = Set.of(2003, 2043, 3001, 90105, 90106);

    private SnowflakeErrors() {}

    static SQLException sessionGone() {
        return new SQLException("The session does not answer.", "08001", 390114);
    }

    static boolean isSessionGone(SQLException failure) {
        return SESSION_GONE.contains(failure.getErrorCode());
    }

    static boolean hasCode(LoadproofException failure, int code) {
        return failure.getCause() instanceof Code cause && cause.number == code;
    }

    /** Whether Snowflake would not run the statement, as opposed to an outage or a stop. */
    static boolean isRefusal(LoadproofException failure) {
        return failure.getCause() instanceof Code cause && cause.isRefusal;
    }

    /** The result of a statement that a role or a kind of object may not allow. Outages and stops still fail. */
    static <T> Optional<T> ifAllowed(Supplier<T> statement) {
        try {
            return Optional.of(statement.get());
        } catch (LoadproofException e) {
            if (isRefusal(e)) {
                return Optional.empty();
            }
            throw e;
        }
    }

    static LoadproofException explain(SQLException failure, String connection, UnaryOperator<String> withoutSecrets) {
        int code = failure.getErrorCode();
        String state = requireNonNullElse(failure.getSQLState(), "");
        String text = withoutSecrets
                .apply(String.valueOf(failure.getMessage()))
                .replaceAll("\\s+", " ")
                .replaceFirst("[. ]*$", ".");
        String who = "Snowflake (" + connection + ")";
        String queryId = failure instanceof SnowflakeSQLException ours ? ours.getQueryId() : null;
        String query = queryId == null || queryId.isEmpty() || queryId.equals("unknown") ? "" : " in query " + queryId;
        boolean stopped = code == CANCELLED || code == DRIVER_CANCELLED || code == TIMED_OUT;
        Code cause = new Code(
                code, state, !stopped && code != LOCKED && !isSessionGone(failure) && !UNREACHABLE.contains(code));
        if (isSessionGone(failure)) {
            return LoadproofException.unavailable(
                    who + " ended the session (error " + code + "). The next attempt logs in again.", cause);
        }
        if (UNREACHABLE.contains(code)) {
            return LoadproofException.unavailable(
                    who + " cannot be reached: " + text + " Check the account's name and the network.", cause);
        }
        if (code == LOCKED) {
            return LoadproofException.unavailable(
                    who + " gave up waiting for a table's lock (error " + code + query
                            + "). Try again, with fewer loads into this database at once.",
                    cause);
        }
        if (stopped) {
            return LoadproofException.invalid(
                    code == TIMED_OUT
                            ? who + " stopped at its time limit" + query
                                    + ". Raise time-limit or the warehouse's STATEMENT_TIMEOUT_IN_SECONDS, or read fewer rows."
                            : who + " reports a cancellation" + query + ".",
                    cause);
        }
        String reports = who + " reports error " + code + query;
        String withheld =
                reports + ", whose text is withheld because it may quote a value. Snowflake's query history has it.";
        return adviceFor(code, state)
                .map(advice -> LoadproofException.invalid(reports + ": " + text + advice, cause)
                        .orWithoutEngineText(withheld + advice))
                .orElseGet(() -> LoadproofException.invalid(withheld, cause).withDetail(reports + ": " + text));
    }

    /** Empty for an error whose text may quote data. */
    private static Optional<String> adviceFor(int code, String state) {
        if (OUT_OF_REACH.contains(code)) {
            return Optional.of(" Check the name and the role's grants; loadproof check names a missing one.");
        }
        if (code == NO_WAREHOUSE) {
            return Optional.of(" Set SNOWFLAKE_WAREHOUSE, and grant the role USAGE on that warehouse.");
        }
        if (code / 1000 == 390 || code / 1000 == 394 || state.startsWith("28") || state.startsWith("08")) {
            return Optional.of(" Check the connection's user, credentials and role.");
        }
        // 42P18, a duplicate row in a MERGE, is filed with the compile errors but lists the row.
        boolean isAboutNames = state.startsWith("42") && code < 100_000;
        return isAboutNames || code == NO_TIME_TRAVEL || code == TOO_MUCH_DATA ? Optional.of("") : Optional.empty();
    }

    /** Stands in for the driver's exception as a cause, since causes reach logs. */
    private static final class Code extends Exception {
        private static final long serialVersionUID = 1L;

        private final int number;
        private final boolean isRefusal;

        Code(int number, String state, boolean isRefusal) {
            super("Snowflake error " + number + ", SQLSTATE " + state, null, false, false);
            this.number = number;
            this.isRefusal = isRefusal;
        }
    }
}

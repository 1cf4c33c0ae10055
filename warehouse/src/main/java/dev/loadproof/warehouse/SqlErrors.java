package dev.loadproof.warehouse;

import static java.util.Objects.requireNonNullElse;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.reference.Database;
import java.sql.SQLException;
import java.util.regex.Pattern;

/** Words an error by its SQLSTATE, which tells whether trying again can help and whether its text may quote a value. */
public final class SqlErrors {
    /** Starts an error that our own SQL raises. Its text quotes no value, and is shown as it is. */
    public static final String OWN = "Loadproof: ";

    /** Lost connections, deadlocks, too many clients, and a server that is starting or stopping. */
    private static final Pattern PASSING = Pattern.compile("(08(?!P01)|40|57P0).*|53300");

    private static final Pattern ABOUT_THE_SERVER = Pattern.compile("(25|53|55|57).*");
    private static final Pattern ABOUT_NAMES = Pattern.compile("(0A|2B|3D|3F|42|54).*");

    private SqlErrors() {}

    public static LoadproofException explain(SQLException failure, String engine, String text, Database database) {
        String state = requireNonNullElse(failure.getSQLState(), "");
        String cause =
                withoutSecrets(text.lines().findFirst().orElse(""), database).replaceFirst("[. ]+$", "");
        if (state.startsWith("28") || cause.contains("no password was provided")) {
            return LoadproofException.invalid(
                    engine + " refused the login: " + cause + ". Check the connection's user and password.");
        }
        if (PASSING.matcher(state).matches()) {
            return LoadproofException.unavailable(
                    engine + " is not available: " + cause + ". Check that the server runs and that the URL is right.",
                    null);
        }
        String full = engine + " reports: " + cause + ".";
        String withheld = engine + " reports the error " + (state.isEmpty() ? "code " + failure.getErrorCode() : state)
                + ", whose text is withheld because it may quote a value. Pass --show-sql, and run the statement yourself to see it.";
        if (ABOUT_NAMES.matcher(state).matches()) {
            return LoadproofException.invalid(full, new SQLException(cause, state))
                    .orWithoutEngineText(withheld);
        }
        return ABOUT_THE_SERVER.matcher(state).matches()
                ? LoadproofException.invalid(full, new SQLException(cause, state))
                : LoadproofException.invalid(withheld, new SQLException("withheld", state))
                        .withDetail(full);
    }

    /** Drivers quote the URL in some of their errors. */
    private static String withoutSecrets(String text, Database database) {
        String password = database.password();
        String clean = text.replace(database.url(), "its URL").replaceAll("(?i)(password|pwd)=[^&;\\s]*", "$1=***");
        return password == null || password.isEmpty() ? clean : clean.replace(password, "***");
    }
}

package dev.loadproof.warehouse.postgres;

import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.Unseen;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** Finds out whether row-level security keeps rows from a session's role. */
final class RowSecurity {
    private static final Pattern QUOTED_NAME = Pattern.compile("\"(.*)\"");

    /** A plan does not show what these read. */
    private static final String OPAQUE_FUNCTIONS = """
            SELECT DISTINCT quote_ident(proname) FROM pg_proc
            WHERE pronamespace NOT IN ('pg_catalog'::regnamespace, 'information_schema'::regnamespace)
              AND prolang NOT IN (SELECT oid FROM pg_language WHERE lanname IN ('c', 'internal'))
              AND EXISTS (SELECT FROM pg_class WHERE relrowsecurity AND row_security_active(oid))""";

    private final Session session;
    private final boolean isInUse;
    private final List<String> opaqueFunctions;

    RowSecurity(Session session) {
        this.session = session;
        this.isInUse =
                session.one("SELECT EXISTS (SELECT FROM pg_class WHERE relrowsecurity)", row -> row.getBoolean(1));
        this.opaqueFunctions = isInUse ? session.texts(OPAQUE_FUNCTIONS) : List.of();
    }

    static Unseen policyOn(String table, Session session) {
        return hiding("a row policy on \"" + table + "\"", session);
    }

    private static Unseen hiding(String cause, Session session) {
        return new Unseen(
                cause + " may hide rows from the role of connection "
                        + session.warehouse().name()
                        + ". Read in a role with BYPASSRLS, or accept this role's view with visible-rows-only",
                true);
    }

    /** With row_security off, the server refuses to plan a query to which a policy would apply, through any view. */
    List<Unseen> unseenBy(String select) {
        if (!isInUse) {
            return List.of();
        }
        session.update("SAVEPOINT lp_policies; SET LOCAL row_security = off");
        try {
            String plan = planOf(select);
            return opaqueFunctions.stream()
                    .filter(name -> Pattern.compile("(?<!\\w)" + Pattern.quote(name + "("))
                            .matcher(plan)
                            .find())
                    .map(name -> hiding("a row policy on a table that the function " + name + " reads", session))
                    .toList();
        } catch (SQLException e) {
            ServerErrorMessage refusal = e instanceof PSQLException driver ? driver.getServerErrorMessage() : null;
            if (refusal != null && "check_enable_rls".equals(refusal.getRoutine())) {
                Matcher table = QUOTED_NAME.matcher(String.valueOf(refusal.getMessage()));
                return List.of(table.find() ? policyOn(table.group(1), session) : hiding("a row policy", session));
            }
            // Policies are applied before privileges are checked, and the read itself reports those that it lacks.
            if ("42501".equals(e.getSQLState())) {
                return List.of();
            }
            throw session.engine().explain(e);
        } finally {
            session.update("ROLLBACK TO lp_policies; RELEASE lp_policies");
        }
    }

    private String planOf(String select) throws SQLException {
        try (Statement statement = session.connection().createStatement();
                ResultSet lines = statement.executeQuery("EXPLAIN (VERBOSE, COSTS OFF) " + select)) {
            StringJoiner plan = new StringJoiner("\n");
            while (lines.next()) {
                plan.add(lines.getString(1));
            }
            return plan.toString();
        }
    }
}

package dev.loadproof.warehouse;

import dev.loadproof.model.run.Provenance;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Says which database a session has reached, for the record of a run. */
public final class Identities {
    private static final String HOST = "(?:[\\w.-]+|\\[[0-9a-fA-F:]+])(?::\\d+)?";
    /** Only what is plainly a host is taken from a URL, which may hold a password before it or after it. */
    private static final Pattern ADDRESS = Pattern.compile("(?:[\\w-]+:)++(?://(?:[^?;]*@)?|(?![/.])[^?;]*@(?://)?)("
            + HOST + "(?:," + HOST + ")*)(?:[/:\\\\][^?;@]*)?(?:[?;].*)?");

    private Identities() {}

    public static Provenance.Connection of(Session session) {
        try {
            DatabaseMetaData driver = session.connection().getMetaData();
            return new Provenance.Connection(
                    session.warehouse().name(),
                    session.engine().productName(session.connection()),
                    driver.getDatabaseProductVersion(),
                    hostIn(String.valueOf(driver.getURL())),
                    StringUtils.stripToNull(session.connection().getCatalog()),
                    StringUtils.stripToNull(driver.getUserName()));
        } catch (SQLException e) {
            throw session.engine().explain(e);
        }
    }

    static @Nullable String hostIn(String url) {
        Matcher address = ADDRESS.matcher(url);
        return address.matches() ? address.group(1) : null;
    }
}

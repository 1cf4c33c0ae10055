package dev.loadproof.warehouse.snowflake;

import dev.loadproof.warehouse.Session;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a writer has made for its session alone. Once that is dropped, the session can be used again without a login. */
final class TemporaryObjects {
    private static final String PART = "\"(?:[^\"]|\"\")+\"";
    private static final Pattern CREATED = Pattern.compile(
            "CREATE (?:OR REPLACE )?TEMPORARY (TABLE|STAGE|FILE FORMAT) (%1$s(?:\\.%1$s)*)".formatted(PART));

    private final Set<String> drops = new LinkedHashSet<>();

    void notice(String statement) {
        Matcher created = CREATED.matcher(statement);
        if (created.lookingAt()) {
            drops.add("DROP " + created.group(1) + " IF EXISTS " + created.group(2));
        }
    }

    void drop(Connection connection) throws SQLException {
        Session.execute(connection, drops.toArray(String[]::new));
    }
}

package dev.loadproof.model.reference;

import dev.loadproof.config.LoadproofException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * {@code connection:[database.]schema.table}, where double quotes keep dots and wildcards in a name. Without a schema,
 * the connection's default one is meant.
 */
public record TableReference(
        String connection,
        @Nullable String database,
        @Nullable String schema,
        String table,
        boolean isPattern,
        @Nullable Point at)
        implements Reference {
    static final String CONNECTION_NAME = "[\\p{L}_][\\p{L}\\p{N}_-]*";

    // A slash after the colon makes it a Windows path or a URL.
    private static final Pattern START = Pattern.compile("(" + CONNECTION_NAME + "):(?![/\\\\])");
    private static final Pattern PART = Pattern.compile("\"((?:[^\"]|\"\")++)\"|([^\".@]+)");
    private static final Pattern SNAPSHOT = Pattern.compile("(?s)((?:\"[^\"]*+\"|[^\"@]++)*+)@(.*)");
    private static final Pattern NEEDS_QUOTES = Pattern.compile("[\".@*?]|^[/\\\\]");

    public TableReference(
            String connection, @Nullable String database, @Nullable String schema, String table, boolean isPattern) {
        this(connection, database, schema, table, isPattern, null);
    }
    /** The same table at another point, or as it is now. */
    public TableReference at(@Nullable Point point) {
        return new TableReference(connection, database, schema, table, isPattern, point);
    }

    static boolean looksLikeOne(String text) {
        return START.matcher(text).lookingAt();
    }

    public static TableReference parse(String text) {
        Matcher snapshot = SNAPSHOT.matcher(text);
        if (!snapshot.matches()) {
            return parseName(text);
        }
        TableReference table = parseName(snapshot.group(1));
        if (table.isPattern) {
            throw malformed(text, "a snapshot is of one table, not of a pattern");
        }
        return table.at(Point.parse(snapshot.group(2)));
    }

    private static TableReference parseName(String text) {
        Matcher start = START.matcher(text);
        if (!start.lookingAt()) {
            throw malformed(text, "it has no connection");
        }
        List<String> parts = new ArrayList<>();
        boolean isPattern = false;
        Matcher part = PART.matcher(text);
        for (int at = start.end(); at <= text.length(); at = part.end() + 1) {
            if (isPattern) {
                throw malformed(text, "only the table's name may hold a wildcard");
            }
            if (!part.region(at, text.length()).lookingAt()) {
                throw malformed(text, "a part of it is empty or lacks its closing quote");
            }
            if (part.end() < text.length() && text.charAt(part.end()) != '.') {
                throw malformed(text, "a name that holds " + text.charAt(part.end()) + " goes in double quotes");
            }
            String bare = part.group(2);
            isPattern = bare != null && (bare.contains("*") || bare.contains("?"));
            parts.add(bare != null ? bare : part.group(1).replace("\"\"", "\""));
        }
        int count = parts.size();
        if (count > 3) {
            throw malformed(text, "it has more than three parts");
        }
        return new TableReference(
                start.group(1),
                count == 3 ? parts.get(0) : null,
                count >= 2 ? parts.get(count - 2) : null,
                parts.get(count - 1),
                isPattern);
    }

    /** Parses the name of exactly one table, as it is now. */
    public static TableReference parseOne(String text) {
        TableReference reference = parse(text);
        if (reference.isPattern || reference.at != null) {
            throw malformed(text, "one table is needed here, not a " + (reference.isPattern ? "pattern" : "snapshot"));
        }
        return reference;
    }

    /** The table of that name in the same schema. */
    public TableReference sibling(String name) {
        return new TableReference(connection, database, schema, name, false);
    }

    /** Whether this could resolve to the table, judged without a catalog and so generously. */
    public boolean mayName(TableReference other) {
        return connection.equalsIgnoreCase(other.connection)
                && (schema == null || other.schema == null || schema.equalsIgnoreCase(other.schema))
                && new Wildcard(table).matches(other.table);
    }

    /** A form that parses back to this reference. */
    @Override
    public String toString() {
        return connection + ":" + qualifier(database) + qualifier(schema) + (isPattern ? table : quotedIfNeeded(table))
                + (at == null ? "" : "@" + at);
    }

    private static String qualifier(@Nullable String name) {
        return name == null ? "" : quotedIfNeeded(name) + ".";
    }

    private static String quotedIfNeeded(String name) {
        return NEEDS_QUOTES.matcher(name).find() ? '"' + name.replace("\"", "\"\"") + '"' : name;
    }

    private static LoadproofException malformed(String text, String cause) {
        return LoadproofException.invalid("\"" + text + "\" does not name a table: " + cause
                + ". Write connection:schema.table, as in wh:sales.orders.");
    }
}

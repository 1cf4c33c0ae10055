package dev.loadproof.model.option;

import java.util.regex.Pattern;

/**
 * SQL that a user wrote in an option.
 *
 * @param isQuery whether it is a whole query, rather than one or more expressions
 */
public record UserSql(String option, String text, boolean isQuery) {
    private static final Pattern QUERY = Pattern.compile("(?is)[\\s(]*(select|with)\\b.*");

    /** The option select: a whole query, in which {table} or {} stands for the table, or else a select list. */
    public static UserSql ofSelect(String select) {
        return new UserSql("select", select, QUERY.matcher(select).matches());
    }

    public boolean readsTheTable() {
        return !isQuery || SqlText.hasPlaceholder(text);
    }

    /** A select as a whole query on the given rows. */
    public String on(String from) {
        return isQuery ? SqlText.filledIn(text, from) : "SELECT " + text + "\nFROM " + from + " t";
    }
}

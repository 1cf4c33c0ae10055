package dev.loadproof.model.option;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * SQL that a user wrote in an option.
 *
 * @param isQuery whether it is a whole query, rather than one or more expressions
 */
public record UserSql(String option, String text, boolean isQuery) {
    private static final Pattern QUERY = Pattern.compile("(?is)[\\s(]*(select|with)\\b.*");
    private static final Pattern TABLE = Pattern.compile("\\{(table)?}");

    /** The option select: a whole query, in which {table} or {} stands for the table, or else a select list. */
    public static UserSql ofSelect(String select) {
        return new UserSql("select", select, QUERY.matcher(select).matches());
    }

    public boolean readsTheTable() {
        return !isQuery || TABLE.matcher(text).find();
    }

    /** A select as a whole query on the given rows. */
    public String on(String from) {
        return isQuery
                ? TABLE.matcher(text).replaceAll(Matcher.quoteReplacement(from))
                : "SELECT " + text + "\nFROM " + from + " t";
    }
}

package dev.loadproof.warehouse.load;

import static java.util.Objects.requireNonNullElse;

import dev.loadproof.config.Json;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.reference.TableReference;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * For an engine without tags. They are kept as one line of a comment, whose other lines are left as they are.
 *
 * @param comments those of a table and its columns; none if it does not exist
 */
public record CommentTags(Statements sql, Function<TableReference, List<CommentTags.Comment>> comments)
        implements TagStore {
    private static final String MARK = "loadproof-tags: ";
    private static final Pattern OUR_LINE = Pattern.compile("(?d)(?:\\A|\n)" + MARK + "(\\{[^\n]*})");

    /** The column is {@link Tags#TABLE} for the comment on the table itself. */
    public record Comment(String column, String text) {

        public static Comment in(ResultSet row) throws SQLException {
            return new Comment(
                    requireNonNullElse(row.getString(1), Tags.TABLE), requireNonNullElse(row.getString(2), ""));
        }
    }

    @Override
    public Tags of(TableReference table) {
        Map<String, Map<String, String>> byColumn = new LinkedHashMap<>();
        comments.apply(table).forEach(comment -> byColumn.put(comment.column, tagsIn(comment.text)));
        byColumn.values().removeIf(Map::isEmpty);
        return Tags.split(byColumn);
    }

    @Override
    public void sync(TableReference table, Tags declared) {
        Map<String, String> byColumn = new LinkedHashMap<>();
        declared.columns().keySet().forEach(column -> byColumn.put(column, ""));
        comments.apply(table).forEach(comment -> byColumn.put(comment.column, comment.text));
        sync("TABLE " + sql.nameOf(table), requireNonNullElse(byColumn.remove(Tags.TABLE), ""), declared.table());
        byColumn.forEach((column, text) ->
                sync("COLUMN " + sql.nameOf(table) + "." + sql.quote(column), text, declared.of(column)));
    }

    private void sync(String object, String comment, Map<String, String> tags) {
        if (tagsIn(comment).equals(tags)) {
            return;
        }
        String theirs = OUR_LINE.matcher(comment).replaceAll("");
        String ours = tags.isEmpty() ? "" : (theirs.isEmpty() ? "" : "\n") + MARK + Json.write(new TreeMap<>(tags));
        sql.run("COMMENT ON " + object + " IS "
                + ((theirs + ours).isEmpty() ? "NULL" : sql.session().dialect().literal(theirs + ours)));
    }

    private static Map<String, String> tagsIn(String comment) {
        Map<String, String> tags = new TreeMap<>();
        Matcher line = OUR_LINE.matcher(comment);
        try {
            if (line.find()) {
                Json.readObject(line.group(1)).forEach((name, value) -> tags.put(name, String.valueOf(value)));
            }
            return tags;
        } catch (LoadproofException editedByHand) {
            return Map.of();
        }
    }
}

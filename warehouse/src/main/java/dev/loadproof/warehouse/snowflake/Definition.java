package dev.loadproof.warehouse.snowflake;

import dev.loadproof.config.Names;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.Session;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What GET_DDL says of a table or a view. Any role that can read the object is told that it has a policy or a tag,
 * though not which.
 *
 * @param words the DDL in upper case, with its strings and quoted names emptied
 */
record Definition(String words, List<String> primaryKey) {
    private static final Pattern QUOTED = Pattern.compile("(?s)'(?:[^'\\\\]++|''|\\\\.)*+'|\"(?:[^\"]++|\"\")*+\"");
    private static final String NAME = "\"(?:[^\"]++|\"\")*+\"|[\\w$]++";
    private static final Pattern KEY_OR_QUOTED =
            Pattern.compile("(?i)\\bPRIMARY KEY ?\\(((?:" + NAME + "|[, ])++)\\)|" + QUOTED.pattern());
    private static final Pattern KIND = Pattern.compile("CREATE OR REPLACE ([A-Z ]*?(?:TABLE|VIEW))\\b");
    private static final Pattern POLICY =
            Pattern.compile("\\b(MASKING|ROW ACCESS|AGGREGATION|PROJECTION|JOIN|PRIVACY|STORAGE LIFECYCLE) POLICY\\b");
    private static final Pattern FROM = Pattern.compile("\\bFROM\\b");
    private static final Pattern TAGS = Pattern.compile("\\bTAG ?\\(([^)]*)\\)");
    private static final Pattern ANNOTATION = Pattern.compile(
            "\\b((COMMENT|COLLATE) ?=? ?''|(DEFAULT|AUTOINCREMENT|IDENTITY|REFERENCES) |(UNIQUE|CHECK|AS) ?\\(|UNIQUE\\b)");
    private static final Pattern TYPE_PARAMETERS = Pattern.compile("\\b(ARRAY|OBJECT|MAP|VECTOR) ?\\(");

    static Definition of(String ddl) {
        String words =
                QUOTED.matcher(ddl).replaceAll("''").toUpperCase(Locale.ROOT).replaceAll("\\s+", " ");
        return new Definition(words, new Definition(words, List.of()).isView() ? List.of() : keyIn(ddl));
    }

    private static List<String> keyIn(String ddl) {
        return KEY_OR_QUOTED
                .matcher(ddl)
                .results()
                .filter(found -> found.group(1) != null)
                .limit(1)
                .flatMap(found -> Pattern.compile(NAME).matcher(found.group(1)).results())
                .map(name -> SnowflakeSql.partsOf(name.group(), "a column").get(0))
                .toList();
    }

    /** Empty if there is no such table, or if it keeps its DDL to itself. */
    static Optional<Definition> of(Session session, TableReference table) {
        return SnowflakeErrors.ifAllowed(() ->
                of(session.<String>one(query("TABLE", session.dialect().nameOf(table)), row -> row.getString(1))));
    }

    /** A view may be asked for as a TABLE. */
    static String query(String type, String name) {
        return "SELECT GET_DDL('" + type + "', " + SnowflakeSql.literal(name) + ")";
    }

    /** Such as TABLE, TRANSIENT TABLE or SECURE VIEW. */
    String kind() {
        Matcher kind = KIND.matcher(words);
        return kind.find() ? kind.group(1) : "";
    }

    boolean isView() {
        return kind().endsWith("VIEW");
    }

    /** A materialized view cannot stand on a table that has a policy, so only the other views show their tables' policies. */
    boolean readsOtherTables() {
        return isView() && !kind().contains("MATERIALIZED");
    }

    boolean hasFrom() {
        return FROM.matcher(words).find();
    }

    /** The kinds of its policies, such as "masking". */
    List<String> policies() {
        return POLICY.matcher(words)
                .results()
                .map(policy -> Names.fold(policy.group(1)))
                .distinct()
                .toList();
    }

    /** Of the object and its columns together. */
    long tagCount() {
        return TAGS.matcher(words)
                .results()
                .flatMapToInt(tags -> tags.group(1).chars())
                .filter(sign -> sign == '=')
                .count();
    }

    /** Whether it says more than its columns' types, NOT NULL, a primary key and clustering. */
    boolean isAnnotated() {
        return ANNOTATION.matcher(words).find() || !policies().isEmpty() || tagCount() > 0;
    }

    /** The information schema leaves them out. */
    boolean hasTypeParameters() {
        return TYPE_PARAMETERS.matcher(words).find();
    }
}

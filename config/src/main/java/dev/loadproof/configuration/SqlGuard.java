package dev.loadproof.configuration;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.model.option.SqlText;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The allow-list for SQL that arrives in a request. A read-only transaction is not enough: it can still read the
 * server's files. Where engines would read a text differently, it is refused.
 */
public final class SqlGuard {
    /** The whole text, or what stands between a pair of parentheses or brackets. */
    private static final class Level {
        final String opener;
        final String call;
        final Set<String> namedQueries = new HashSet<>();
        boolean isNamingQueries;
        boolean isQuery;
        boolean isInFrom;
        boolean isOrdered;
        /** Of the query that this level defines; usable only once it has ended. */
        @Nullable
        String name;

        Level(String opener, String call) {
            this.opener = opener;
            this.call = call;
        }
    }

    private final SqlTokens tokens;
    private final boolean allowsQueries;
    private final Deque<Level> levels = new ArrayDeque<>(List.of(new Level("", "")));
    private final List<List<String>> tables = new ArrayList<>();
    /** Within Snowflake's column:member[0].member. */
    private boolean isInPath;

    private SqlGuard(String option, String sql, boolean allowsQueries) {
        this.tokens = new SqlTokens(option, sql);
        this.allowsQueries = allowsQueries;
    }

    /** Throws unless the text is made of columns, literals, operators and well-known functions. */
    public static void checkExpression(String option, String sql) {
        new SqlGuard(option, sql, false).check();
    }

    /** Whether {@link #checkExpression} lets it through, in which case it reads nothing but its own row. */
    public static boolean isPlainExpression(String sql) {
        try {
            checkExpression("", sql);
            return true;
        } catch (LoadproofException refused) {
            return false;
        }
    }

    /** Allows a SELECT too, and returns the tables that it reads, each as the parts of its name. */
    public static List<List<String>> checkQuery(String option, String sql) {
        return new SqlGuard(option, sql, true).check();
    }

    private List<List<String>> check() {
        while (tokens.advance()) {
            String token = tokens.at(0);
            trackPath(token);
            requireOperand(token);
            switch (token) {
                case "(", "[" -> open(token);
                case ")", "]" -> close(token);
                case "." -> checkDot();
                case "," -> checkComma();
                default -> checkWord(token);
            }
        }
        if (levels.size() > 1) {
            throw tokens.mistake(
                    "has a " + levels.element().opener + " that is never closed. Close it, or take it out");
        }
        return tables;
    }

    /** An engine would blame the parenthesis that we put around the text. */
    private void requireOperand(String token) {
        if (token.equals("where") && tokens.at(-1).isEmpty()) {
            throw tokens.mistake("begins with WHERE. Leave that word out");
        }
        if (token.matches("[-+/%=<>]|::|and|or|not|like")
                && isKeyword(0)
                && tokens.at(1).matches("\\)?")) {
            String operator = (tokens.at(-1).matches("[<>!=]") ? tokens.written(-1) : "") + tokens.written(0);
            throw tokens.mistake("has nothing after " + operator + ". Add a value or a column there");
        }
    }

    private void trackPath(String token) {
        if (token.equals(":")) {
            isInPath = !isInBrackets();
        } else if (!token.matches("[.\\[\\]]|\\d+|'.*") && !tokens.at(-1).matches("[:.]")) {
            isInPath = false;
        }
    }

    private boolean isInBrackets() {
        return levels.stream().anyMatch(level -> level.opener.equals("["));
    }

    private void open(String opener) {
        String call = tokens.at(-1);
        boolean isCall = opener.equals("(") && (tokens.isName(-1) || call.startsWith("'"));
        if (isCall && (!SqlWords.mayBeCalled(call) || tokens.at(-2).equals("."))) {
            throw tokens.refusal("the function " + call);
        }
        Level inner = new Level(opener, isCall ? call : "");
        if (levels.element().isNamingQueries && call.equals("as")) {
            inner.name = tokens.written(-2);
        }
        levels.push(inner);
    }

    private void close(String closer) {
        Level inner = levels.pop();
        if (!inner.opener.equals(closer.equals(")") ? "(" : "[")) {
            throw tokens.mistake("has a " + closer + " that closes nothing. Open it, or take it out");
        }
        if (inner.name != null) {
            levels.element().namedQueries.add(inner.name);
        }
    }

    /** To PostgreSQL, (x).f and x[1].f are calls of f. */
    private void checkDot() {
        boolean startsNumber = tokens.at(1).matches("\\d.*");
        if (!startsNumber && !tokens.isName(-1) && !isInPath) {
            throw tokens.refusal("a dot after anything but a name");
        }
    }

    private void checkComma() {
        if (levels.element().isInFrom) {
            readTable();
        }
    }

    private void checkWord(String word) {
        Level level = levels.element();
        if (SqlWords.NEVER.contains(word) || (!allowsQueries && SqlWords.ONLY_IN_A_QUERY.contains(word))) {
            throw refusalOf(word);
        }
        // SQLite and SQL Server end a [name] at the first bracket.
        if (word.length() > 2 && word.contains("]") && isInBrackets()) {
            throw tokens.refusal("] between these quotes");
        }
        if (SqlWords.CATALOG_TYPE.matcher(word).matches()
                && (tokens.at(-1).matches("as|::|\\.") || tokens.at(1).startsWith("'"))) {
            throw tokens.refusal("the type " + word);
        }
        boolean isWordyCall = !level.isQuery && SqlWords.WORDY_CALLS.contains(level.call);
        switch (word) {
            case "select" -> {
                level.isQuery = true;
                level.isNamingQueries = false;
                level.isInFrom &= !isKeyword(0);
            }
            case "where" -> level.isInFrom &= !isKeyword(0);
            case "by" -> {
                level.isInFrom &= !tokens.at(-1).matches("group|order");
                level.isOrdered |= tokens.at(-1).equals("order");
            }
            case "from" -> checkFrom(level, isWordyCall);
            case "join" -> readTable();
            case "with" -> checkWith(level);
            case "desc" -> require(level.isOrdered, word);
            case "for" -> require(isWordyCall, word);
            // SQLite takes a table's name after IN.
            case "in" -> require(level.call.equals("position") || tokens.at(1).equals("("), word);
            default -> {}
        }
    }

    /** False where even a reserved word is only a name, which must not hide a table from us. */
    private boolean isKeyword(int offset) {
        return !tokens.at(offset - 1).matches("[.:]|::|as");
    }

    private void checkFrom(Level level, boolean isWordyCall) {
        int start = tokens.at(-2).equals("not") ? -3 : -2;
        boolean isComparison =
                tokens.at(-1).equals("distinct") && tokens.at(start).equals("is") && isKeyword(start);
        if (!isComparison && !(isWordyCall && !tokens.at(-1).equals("("))) {
            require(level.isQuery, "from");
            level.isInFrom = true;
            readTable();
        }
    }

    private void checkWith(Level level) {
        if (tokens.at(-1).matches("\\(?")) {
            require(allowsQueries && tokens.at(2).equals("as"), "with");
            level.isNamingQueries = true;
        } else {
            require(tokens.at(1).equals("time") && tokens.at(2).equals("zone"), "with");
        }
    }

    /** What follows must be a subquery, or a table's plain name. */
    private void readTable() {
        if (tokens.at(1).equals("(") && tokens.at(2).matches("select|with")) {
            return;
        }
        List<String> parts = new ArrayList<>();
        do {
            tokens.advance();
            if (!tokens.isName(0)
                    || SqlWords.NEVER.contains(tokens.at(0))
                    || SqlWords.isSyntax(tokens.at(0))
                    || tokens.at(0).equals("only")) {
                throw tokens.refusal("reading from anything but a table or a subquery");
            }
            parts.add(tokens.written(0));
        } while (tokens.at(1).equals(".") && tokens.advance());
        if (!tokens.isName(1) && !tokens.at(1).matches("[,)]?")) {
            throw tokens.refusal("reading from anything but a table or a subquery");
        }
        String first = parts.get(0);
        boolean isDefinedHere = first.equals(SqlText.PLACEHOLDER)
                || levels.stream().anyMatch(level -> level.namedQueries.contains(first));
        if (parts.size() > 1 || !isDefinedHere) {
            tables.add(tableNamed(parts));
        }
    }

    private List<String> tableNamed(List<String> written) {
        List<String> parts = written.stream()
                .map(part -> part.replaceAll("^[\"`]|[\"`]$", ""))
                .toList();
        boolean mayBeFile = parts.stream().anyMatch(part -> !part.matches("[\\p{L}\\p{N}_ -]+"))
                || (parts.size() > 1 && SqlWords.FILE_ENDINGS.contains(Names.fold(parts.get(parts.size() - 1))));
        if (mayBeFile || parts.size() > 3) {
            throw tokens.refusal("a table whose name could be a file's");
        }
        if (parts.stream()
                .anyMatch(part -> SqlWords.SYSTEM_NAME.matcher(Names.fold(part)).matches())) {
            throw tokens.refusal("the system table " + String.join(".", parts));
        }
        return parts;
    }

    private void require(boolean isAllowed, String word) {
        if (!isAllowed) {
            throw refusalOf(word);
        }
    }

    private LoadproofException refusalOf(String word) {
        return tokens.refusal(word.toUpperCase(Locale.ROOT) + " here");
    }
}

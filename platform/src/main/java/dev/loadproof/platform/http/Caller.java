package dev.loadproof.platform.http;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.configuration.HttpSettings.TokenRole;
import dev.loadproof.model.reference.FileReference;
import dev.loadproof.model.reference.Reference;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.model.reference.Wildcard;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Who sent a request. A controller gets it by declaring a parameter of this type.
 *
 * @param name of the token
 * @param tables the patterns of the tables that the caller may touch; null for all
 */
public record Caller(String name, TokenRole role, @Nullable List<TableReference> tables) {
    /** Whoever reaches a server that has no tokens, and so listens on loopback only. */
    public static final Caller LOCAL = new Caller("local", TokenRole.RUN, null);

    private static final Pattern SNAPSHOT = Pattern.compile("((?:\"[^\"]*+\"|[^\"@]++)*+)@.*", Pattern.DOTALL);

    public boolean has(TokenRole needed) {
        return role.compareTo(needed) >= 0;
    }

    public void require(TokenRole needed) {
        if (!has(needed)) {
            throw lacking(needed);
        }
    }

    LoadproofException lacking(TokenRole needed) {
        return LoadproofException.forbidden("The token " + name + " may not " + needed.wording()
                + ". Use one with the role " + Names.fold(needed.name()) + ".");
    }

    public boolean mayTouchAll() {
        return tables == null;
    }

    /** For a table, a snapshot or a pattern, as a request or a result spells it. */
    public boolean mayTouch(String table) {
        return mayTouch(null, table);
    }

    /** For the two sides of a comparison. Files go with the table that they are compared with. */
    public boolean mayTouch(@Nullable String source, String target) {
        if (tables == null) {
            return true;
        }
        try {
            List<TableReference> named = Stream.of(source, target)
                    .filter(Objects::nonNull)
                    .map(side -> Reference.parse(withoutSnapshot(side)))
                    .filter(side -> !(side instanceof FileReference))
                    .map(side -> TableReference.parse(side.toString()))
                    .toList();
            return !named.isEmpty()
                    && named.stream().allMatch(table -> tables.stream().anyMatch(grant -> covers(grant, table)));
        } catch (LoadproofException e) {
            return false;
        }
    }

    public void requireTable(String table) {
        requireTables(null, table);
    }

    public void requireTables(@Nullable String source, String target) {
        if (!mayTouch(source, target)) {
            throw LoadproofException.forbidden("The token " + name + " is limited to " + tables
                    + ", which does not cover " + (source == null ? "" : source + " and ") + target
                    + ". Name tables with their schema, or use another token.");
        }
    }

    public void requireAllTables() {
        if (tables != null) {
            throw LoadproofException.forbidden(
                    "The token " + name + " is limited to " + tables + ". This needs one without a limit on tables.");
        }
    }

    public static String withoutSnapshot(String side) {
        Matcher snapshot = SNAPSHOT.matcher(side);
        return snapshot.matches() ? snapshot.group(1) : side;
    }

    /** Judged without a catalog, so a name that leaves out what the grant spells is refused. */
    private static boolean covers(TableReference grant, TableReference table) {
        if (!grant.connection().equalsIgnoreCase(table.connection())) {
            return false;
        }
        if (grant.schema() == null && grant.isPattern() && grant.table().equals("*")) {
            return true;
        }
        boolean samePlace = String.valueOf(grant.database()).equalsIgnoreCase(String.valueOf(table.database()))
                && String.valueOf(grant.schema()).equalsIgnoreCase(String.valueOf(table.schema()));
        if (!grant.isPattern()) {
            return samePlace && !table.isPattern() && grant.table().equalsIgnoreCase(table.table());
        }
        // A ? in the grant stands for one character, and a * in the request for any number.
        boolean widens = table.isPattern()
                && grant.table().contains("?")
                && table.table().contains("*");
        return samePlace && !widens && new Wildcard(grant.table()).matches(table.table());
    }
}

package dev.loadproof.warehouse.snowflake;

import static java.util.stream.Collectors.joining;

import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.Listing;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.Unseen;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What policies may keep from a user's own SQL, in whichever tables and views it reads. */
final class PoliciesOfSql {
    private static final String READER = "the comparison's SQL";
    private static final String PART = "(?:\"(?:[^\"]|\"\")++\"|[A-Za-z_][A-Za-z0-9_$]*+)";
    private static final Pattern NAME = Pattern.compile(PART + "(?:\\s*\\.\\s*" + PART + "){0,2}");

    private PoliciesOfSql() {}

    /** A plan shows a row access policy as a secure view. */
    static List<Unseen> hiddenFrom(Session session, String select) {
        Policies.Protection all = new Policies.Protection(new TreeSet<>(), new ArrayList<>());
        Optional<QueryPlan> plan = SnowflakeErrors.ifAllowed(() -> QueryPlan.of(session, select));
        if (plan.isEmpty()) {
            all.mayHide("Snowflake does not tell what " + READER + " reads, so a policy may hide rows or values");
            return all.unseen();
        }
        plan.get()
                .steps("SecureView")
                .forEach(step -> all.mayHide(
                        READER + " reads " + QueryPlan.objectOf(step) + ", where a policy may hide rows or values"));
        String current = SessionState.of(session).database;
        List<Place> read = Stream.concat(
                        plan.get()
                                .steps("TableScan")
                                .flatMap(scan -> QueryPlan.tableOf(scan).stream())
                                .map(table -> Objects.equals(table.schema().database(), current)
                                        ? new Place(
                                                new Namespace(
                                                        null, table.schema().schema()),
                                                table.name())
                                        : table),
                        namedIn(select, session))
                .distinct()
                .toList();
        Policies policies = new Policies(session, read);
        read.forEach(place -> all.inherit(READER, place, policies.of(place)));
        return all.unseen();
    }

    /** A plan names no view, and a view can have masks of its own. So every word that could name one is taken to. */
    private static Stream<Place> namedIn(String select, Session session) {
        Map<Optional<String>, Optional<Listing>> listings = new HashMap<>();
        return NAME.matcher(select)
                .results()
                .map(name -> Pattern.compile(PART)
                        .matcher(name.group())
                        .results()
                        .map(MatchResult::group)
                        .collect(joining(".")))
                .distinct()
                .map(name -> SnowflakeSql.partsOf(name, "a table"))
                .flatMap(parts -> {
                    int size = parts.size();
                    TableReference named = new TableReference(
                            session.warehouse().name(),
                            size == 3 ? parts.get(0) : null,
                            size > 1 ? parts.get(size - 2) : null,
                            parts.get(size - 1),
                            false);
                    return listings
                            .computeIfAbsent(
                                    Optional.ofNullable(named.database()),
                                    database -> TableList.ifPresent(session, named.database()))
                            .flatMap(listing -> listing.find(named))
                            .stream();
                })
                .map(entry ->
                        new Place(Namespace.of(entry.table()), entry.table().table()));
    }
}

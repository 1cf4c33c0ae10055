package dev.loadproof.warehouse.snowflake;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.loadproof.config.Names;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.Unseen;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds out what policies hide from the role, or may: those of a table itself, those that come with a tag on it, its
 * schema or its database, and for a view those of all that it reads.
 */
final class Policies {
    static final String ROW_ACCESS = "row access";
    private static final String MASKING = "masking";

    /** Kinds of policies under which a query can succeed and still give less than the table holds. */
    private static final Set<String> HIDING = Set.of(ROW_ACCESS, "aggregation", "projection", "privacy");

    /** What was found for one place. */
    record Protection(Set<String> maskedColumns, List<Unseen> unseen) {
        /** A reader's column of the same name counts as masked. Any other may be computed from it. */
        void inherit(String reader, Place read, Protection found) {
            maskedColumns.addAll(found.maskedColumns);
            unseen.addAll(found.unseen);
            if (!found.maskedColumns.isEmpty()) {
                mayHide(reader + " reads " + read.sql() + ", which has masked columns");
            }
        }

        void mayHide(String cause) {
            unseen.add(new Unseen(cause + ". To accept what this role sees, set visible-rows-only", true));
        }
    }

    private final Session session;
    private final Map<Place, Definition> definitions = new HashMap<>();
    private final Map<Place, Protection> protections = new HashMap<>();
    private @Nullable Boolean seesEveryMask;

    Policies(Session session, List<Place> places) {
        this.session = session;
        inspect(places);
        lookUnder(places.stream()
                .filter(place ->
                        definitionOf(place).filter(Definition::readsOtherTables).isPresent())
                .toList());
    }

    /** Whether that is all that it says. */
    static boolean isRowPolicy(Unseen unseen) {
        return unseen.clause().startsWith(policyOf(ROW_ACCESS));
    }

    private static String policyOf(String kind) {
        return "the " + kind + " policy of ";
    }

    Protection of(Place place) {
        return protections.computeIfAbsent(place, first -> new Protection(new TreeSet<>(), new ArrayList<>()));
    }

    Optional<Definition> definitionOf(Place place) {
        return Optional.ofNullable(definitions.get(place));
    }

    /** Includes those that the schema inherits. */
    static String tagsOn(Namespace schema) {
        return "SELECT TAG_NAME FROM TABLE(" + schema.informationSchema() + ".TAG_REFERENCES("
                + SnowflakeSql.literal(schema.sql()) + ", 'SCHEMA'))";
    }

    private void inspect(List<Place> places) {
        // A share shows no definition at all, so there is no use in asking for fewer.
        BooleanSupplier mayShowSome = () -> !places.stream()
                .map(place -> Optional.ofNullable(place.schema().database()))
                .distinct()
                .allMatch(database -> TableList.isShared(session, database.orElse(null)));
        Map<String, List<List<String>>> answers = Questions.ask(
                session,
                places.stream()
                        .flatMap(place -> Stream.of(Definition.query("TABLE", place.sql()), tagsOn(place.schema())))
                        .toList(),
                mayShowSome);
        answers.putAll(Questions.ask(
                session,
                places.stream()
                        .filter(place -> !answers.containsKey(Definition.query("TABLE", place.sql())))
                        .map(place -> Definition.query("DYNAMIC_TABLE", place.sql()))
                        .toList(),
                mayShowSome));
        List<Place> tagged = new ArrayList<>();
        for (Place place : places) {
            Stream.of("TABLE", "DYNAMIC_TABLE")
                    .flatMap(type -> answers.getOrDefault(Definition.query(type, place.sql()), List.of()).stream())
                    .forEach(row -> definitions.put(place, Definition.of(row.get(0))));
            Definition definition = definitions.get(place);
            if (definition == null) {
                of(place)
                        .mayHide("Snowflake does not show this role the definition of " + place.sql()
                                + ", as for a share or a secure view, so a policy may hide rows or values");
                describe(place);
                continue;
            }
            definition.policies().forEach(kind -> note(place, kind));
            if (definition.policies().contains(MASKING) && !describe(place)) {
                of(place).mayHide(place.sql() + " has a masking policy");
            }
            List<List<String>> inherited = answers.get(tagsOn(place.schema()));
            if (definition.tagCount() > 0 || inherited == null || !inherited.isEmpty()) {
                tagged.add(place);
            }
        }
        throughTags(tagged);
    }

    private void note(Place place, String policyKind) {
        if (HIDING.contains(policyKind)) {
            of(place).mayHide(policyOf(policyKind) + place.sql() + " may hide data from this role");
        }
    }

    /** Only DESCRIBE names the masked columns to a role with nothing but SELECT. Returns whether it named one. */
    private boolean describe(Place place) {
        return of(place)
                .maskedColumns
                .addAll(SnowflakeErrors.ifAllowed(() -> session.list(
                                "DESCRIBE TABLE " + place.sql(),
                                row -> requireNonNullElse(row.getString("policy name"), "")
                                                .isEmpty()
                                        ? List.<String>of()
                                        : List.of(row.getString("name"))))
                        .stream()
                        .flatMap(List::stream)
                        .flatMap(List::stream)
                        .toList());
    }

    /** POLICY_REFERENCES silently leaves out the policies that the role has no privilege on. */
    private void throughTags(List<Place> tagged) {
        Function<Place, String> query = place -> "SELECT POLICY_KIND, REF_COLUMN_NAME FROM TABLE("
                + place.schema().informationSchema()
                + ".POLICY_REFERENCES(REF_ENTITY_NAME => " + SnowflakeSql.literal(place.sql())
                + ", REF_ENTITY_DOMAIN => '"
                + (definitionOf(place).orElseThrow().isView() ? "VIEW" : "TABLE") + "'))";
        Map<String, List<List<String>>> answers =
                Questions.ask(session, tagged.stream().map(query).toList(), () -> true);
        for (Place place : tagged) {
            for (List<String> reference : answers.getOrDefault(query.apply(place), List.of())) {
                String kind =
                        Names.fold(reference.get(0)).replace("_policy", "").replace('_', ' ');
                if (kind.equals(MASKING)) {
                    of(place).maskedColumns.add(reference.get(1));
                } else if (!definitionOf(place).orElseThrow().policies().contains(kind)) {
                    note(place, kind);
                }
            }
            if (!answers.containsKey(query.apply(place)) || !seesEveryMask()) {
                of(place)
                        .mayHide(
                                "a tag on " + place.sql()
                                        + ", its schema or its database may bring a masking policy, which only a role with APPLY MASKING POLICY on the account can rule out");
            }
        }
    }

    private boolean seesEveryMask() {
        if (seesEveryMask == null) {
            seesEveryMask = seesEveryMask(session);
        }
        return seesEveryMask;
    }

    static boolean seesEveryMask(Session session) {
        Set<String> roles = new TreeSet<>();
        return SnowflakeErrors.ifAllowed(() -> {
                    session.forEach("SHOW GRANTS ON ACCOUNT", row -> {
                        if (row.getString("privilege").equals("APPLY MASKING POLICY")
                                && row.getString("granted_to").equals("ROLE")) {
                            roles.add(row.getString("grantee_name"));
                        }
                    });
                    return !roles.isEmpty()
                            && session.<Boolean>one(
                                    roles.stream()
                                            .map(role -> "IS_ROLE_IN_SESSION(" + SnowflakeSql.literal(role) + ")")
                                            .collect(joining(" OR ", "SELECT ", "")),
                                    row -> row.getBoolean(1));
                })
                .orElse(false);
    }

    /** A plan would not do: it names neither the views in between nor a table that it has pruned away. */
    private void lookUnder(List<Place> views) {
        if (views.isEmpty()) {
            return;
        }
        String current = requireNonNullElse(SessionState.of(session).database, "");
        Function<Place, String> query = view ->
                "SELECT REFERENCED_DATABASE_NAME, REFERENCED_SCHEMA_NAME, REFERENCED_OBJECT_NAME FROM TABLE(GET_OBJECT_REFERENCES(DATABASE_NAME => %s, SCHEMA_NAME => %s, OBJECT_NAME => %s))"
                        .formatted(Stream.of(
                                        requireNonNullElse(view.schema().database(), current),
                                        view.schema().schema(),
                                        view.name())
                                .map(part -> SnowflakeSql.literal(SnowflakeSql.name(part)))
                                .toArray());
        Function<List<String>, Place> placeIn =
                row -> new Place(new Namespace(row.get(0).equals(current) ? null : row.get(0), row.get(1)), row.get(2));
        Map<String, List<List<String>>> answers =
                Questions.ask(session, views.stream().map(query).toList(), () -> true);
        inspect(answers.values().stream()
                .flatMap(List::stream)
                .map(placeIn)
                .distinct()
                .filter(place -> !protections.containsKey(place) && !definitions.containsKey(place))
                .toList());
        for (Place view : views) {
            List<List<String>> read = answers.get(query.apply(view));
            // An empty answer may mean that the role is not shown the tables.
            if (read == null
                    || (read.isEmpty() && definitionOf(view).orElseThrow().hasFrom())) {
                of(view).mayHide("Snowflake does not tell this role what the view " + view.sql()
                        + " reads, so a policy under it may hide rows or values");
            } else {
                read.stream()
                        .map(placeIn)
                        .distinct()
                        .filter(under -> !under.equals(view))
                        .forEach(under -> of(view).inherit("the view " + view.sql(), under, of(under)));
            }
        }
    }
}

package dev.loadproof.warehouse.snowflake;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.loadproof.warehouse.Catalog;
import dev.loadproof.warehouse.Session;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Asks many small queries in few statements. One that Snowflake refuses costs only its own answer. */
final class Questions {
    private static final int PER_STATEMENT = 100;
    private static final int FEW = 10;

    private Questions() {}

    /**
     * Each query's rows, as text. A refused query is absent. All must give the same number of columns.
     *
     * @param mayAnswerSome asked after a refusal, before the refused queries are looked for
     */
    static Map<String, List<List<String>>> ask(
            Session session, Collection<String> queries, BooleanSupplier mayAnswerSome) {
        Map<String, List<List<String>>> answers = new HashMap<>();
        for (List<String> batch : Catalog.inBatches(queries.stream().distinct().toList(), PER_STATEMENT)) {
            if (!askTogether(session, batch, answers) && batch.size() > 1 && mayAnswerSome.getAsBoolean()) {
                askInParts(session, batch, answers);
            }
        }
        return answers;
    }

    /** Parts of the square root's size keep the cost low both when one is refused and when all are. */
    private static void askInParts(Session session, List<String> refused, Map<String, List<List<String>>> answers) {
        int size = refused.size() <= FEW ? 1 : (int) Math.ceil(Math.sqrt(refused.size()));
        for (List<String> part : Catalog.inBatches(refused, size)) {
            if (!askTogether(session, part, answers) && part.size() > 1) {
                askInParts(session, part, answers);
            }
        }
    }

    private static boolean askTogether(Session session, List<String> queries, Map<String, List<List<String>>> answers) {
        String sql = IntStream.range(0, queries.size())
                .mapToObj(i -> "SELECT " + i + " AS QUESTION, " + queries.get(i).substring("SELECT ".length()))
                .collect(joining(" UNION ALL "));
        Optional<List<List<String>>> rows = SnowflakeErrors.ifAllowed(() -> session.list(sql, Questions::cells));
        rows.ifPresent(found -> {
            Map<String, List<List<String>>> byNumber = found.stream()
                    .collect(Collectors.groupingBy(
                            row -> row.get(0),
                            Collectors.mapping(row -> row.subList(1, row.size()), Collectors.toList())));
            IntStream.range(0, queries.size())
                    .forEach(i -> answers.put(queries.get(i), byNumber.getOrDefault(String.valueOf(i), List.of())));
        });
        return rows.isPresent();
    }

    static List<String> cells(ResultSet row) throws SQLException {
        List<String> cells = new ArrayList<>();
        for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
            cells.add(requireNonNullElse(row.getString(i), ""));
        }
        return cells;
    }
}

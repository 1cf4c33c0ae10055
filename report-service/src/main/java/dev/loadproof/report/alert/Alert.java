package dev.loadproof.report.alert;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.loadproof.model.outcome.Finding;
import dev.loadproof.report.result.Documents;
import dev.loadproof.report.result.Result;
import dev.loadproof.report.state.Check;
import dev.loadproof.report.state.Sides;
import dev.loadproof.schemas.Verdict;
import java.net.URLEncoder;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One change in a table's state. It has counts, causes and names, and no member that could hold a cell value.
 *
 * @param reason why the table cannot be checked, since when it is overdue, or what has got worse
 * @param schema the findings that fail the comparison
 * @param since the check at which the table began to differ, or to have no proof
 */
record Alert(
        Type type,
        Instant at,
        @Nullable String pair,
        @Nullable String source,
        String target,
        @Nullable String verdict,
        List<String> kinds,
        Result.@Nullable Rows rows,
        List<Column> columns,
        @Nullable String reason,
        @Nullable String runId,
        @Nullable String comparisonId,
        @Nullable String loadId,
        @Nullable String batchId,
        String link,
        List<Result.Finding> schema,
        @Nullable Since since) {

    /** The first release queued alerts without the last two. */
    Alert {
        schema = requireNonNullElse(schema, List.of());
    }

    /** The worst first. */
    enum Type {
        WORSENED("has got worse", "have got worse"),
        MISMATCH("differs", "differ"),
        CANNOT_BE_CHECKED("cannot be checked", "cannot be checked"),
        OVERDUE("is overdue", "are overdue"),
        RECOVERED("has recovered", "have recovered"),
        RESUMED("is being checked again", "are being checked again");

        private final String ofOne;
        private final String ofMany;

        Type(String ofOne, String ofMany) {
            this.ofOne = ofOne;
            this.ofMany = ofMany;
        }

        String wording(long tables) {
            return tables == 1 ? ofOne : ofMany;
        }
    }

    record Column(String name, long changed, @Nullable String cause) {}

    record Since(
            Instant at,
            String comparisonId,
            @Nullable String loadId,
            @Nullable String batchId,
            String link) {
        static Since of(Check.Ref began, String comparisonId, String site) {
            return new Since(
                    began.at(),
                    comparisonId,
                    began.loadId(),
                    began.batchId(),
                    site + "/#/results/" + escaped(comparisonId));
        }
    }

    private static final int MOST_COLUMNS = 20;

    static Alert about(
            Type type,
            Sides sides,
            Result result,
            @Nullable String growth,
            @Nullable Since since,
            String site,
            Instant now) {
        return new Alert(
                type,
                now,
                sides.pair(),
                sides.source(),
                sides.target(),
                result.verdict(),
                result.kinds(),
                result.rows(),
                result.columns().stream()
                        .sorted(Comparator.comparingLong(column -> -column.changed()))
                        .limit(MOST_COLUMNS)
                        .map(column -> new Column(column.name(), column.changed(), column.cause()))
                        .toList(),
                result.is(Verdict.SUPERSEDED)
                        ? "Three checks in a row were overtaken by later loads. Space the loads out, or lower settle."
                        : growth != null ? growth : result.error(),
                result.runId(),
                result.comparisonId(),
                result.loadId(),
                result.batchId(),
                site + "/#/results/" + escaped(result.comparisonId()),
                result.schema().stream()
                        .filter(finding -> finding.level().equals(Finding.Level.FAILURE.name()))
                        .limit(MOST_COLUMNS)
                        .toList(),
                since);
    }

    static Alert overdue(@Nullable String pair, String target, Instant since, String site, Instant now) {
        return new Alert(
                Type.OVERDUE,
                now,
                pair,
                null,
                target,
                null,
                List.of(),
                null,
                List.of(),
                "It has had no verdict since " + since.truncatedTo(ChronoUnit.SECONDS)
                        + ", which is longer than expect-every allows.",
                null,
                null,
                null,
                null,
                site + "/#/",
                List.of(),
                null);
    }

    static List<Alert> in(List<String> documents) {
        return documents.stream()
                .map(document -> Documents.JSON.readValue(document, Alert.class))
                .toList();
    }

    static String escaped(String id) {
        return URLEncoder.encode(id, UTF_8).replace("+", "%20");
    }
}

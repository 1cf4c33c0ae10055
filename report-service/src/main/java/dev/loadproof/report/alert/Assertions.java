package dev.loadproof.report.alert;

import static java.util.Objects.requireNonNullElse;

import dev.loadproof.configuration.DatasetNames;
import dev.loadproof.configuration.DatasetNames.Dataset;
import dev.loadproof.model.Ids;
import dev.loadproof.model.outcome.Scope;
import dev.loadproof.report.result.Documents;
import dev.loadproof.report.result.Result;
import dev.loadproof.report.state.Check;
import dev.loadproof.report.state.Sides;
import dev.loadproof.schemas.Verdict;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Words a verdict as an OpenLineage event with a data-quality assertion. It has names and counts, and no cell value. */
record Assertions(DatasetNames names, String site) {
    private static final String SPEC = "https://openlineage.io/spec/";
    private static final String RUN_EVENT = SPEC + "2-0-2/OpenLineage.json#/$defs/RunEvent";
    private static final String FACET =
            SPEC + "facets/1-2-0/DataQualityAssertionsDatasetFacet.json#/$defs/DataQualityAssertionsDatasetFacet";

    /** The other verdicts say nothing of the data, and would mark a good dataset as failed. */
    private static final Map<String, String> STATUS_BY_VERDICT = Map.of(
            Verdict.MATCH.name(),
            "pass",
            Verdict.MISMATCH.name(),
            "fail",
            Verdict.ERROR.name(),
            "error",
            Verdict.UNPROVEN.name(),
            "error");

    /** The event's JSON, for a tracked result about a table. That is its target, or its source if the target is files. */
    Optional<String> eventOf(Result result) {
        String status = STATUS_BY_VERDICT.get(result.verdict());
        // A mistyped name must not become a dataset in the catalog.
        if (status == null
                || !Check.isTracked(result)
                || result.scope().options().containsKey(Scope.TABLE_NOT_FOUND)) {
            return Optional.empty();
        }
        return Sides.tableIn(result.target())
                .or(() -> Sides.tableIn(result.source()))
                .filter(table -> !table.isPattern())
                .flatMap(names::datasetOf)
                .map(dataset -> Documents.JSON.writeValueAsString(eventOf(result, status, dataset)));
    }

    private Map<String, Object> eventOf(Result result, String status, Dataset dataset) {
        String check = requireNonNullElse(result.pair(), result.provesLoad() ? "load" : "comparison");
        Map<String, Object> assertion = Map.of(
                "assertion", "equals_source",
                "name", check,
                "success", result.is(Verdict.MATCH),
                "status", status,
                "expected", Verdict.MATCH.name(),
                "actual", result.verdict(),
                "description", descriptionOf(result));
        Map<String, Object> facets = Map.of(
                "dataQualityAssertions",
                Map.of("_producer", DatasetNames.PRODUCER, "_schemaURL", FACET, "assertions", List.of(assertion)));
        return Map.of(
                "eventType", "COMPLETE",
                "eventTime", result.readAt().toString(),
                "producer", DatasetNames.PRODUCER,
                "schemaURL", RUN_EVENT,
                "run", Map.of("runId", Ids.derivedFrom(result.comparisonId(), String.valueOf(result.attempt()))),
                "job", Map.of("namespace", "loadproof", "name", check + "." + dataset.name()),
                // The spec has the facet under inputFacets. dbt sends it under facets too, so some servers look there.
                "inputs",
                        List.of(Map.of(
                                "namespace",
                                dataset.namespace(),
                                "name",
                                dataset.name(),
                                "facets",
                                facets,
                                "inputFacets",
                                facets)),
                "outputs", List.of());
    }

    /** Without the error's text, in which an engine may quote data. */
    private String descriptionOf(Result result) {
        Result.Rows rows = result.rows();
        return Stream.of(
                        result.verdict() + (result.source() == null ? "" : " against " + result.source()),
                        result.batchId() == null ? "" : "batch " + result.batchId(),
                        result.scope().partitions().isEmpty()
                                ? ""
                                : "in " + result.scope().partitions().size() + " of its partitions",
                        String.join(", ", result.kinds()),
                        rows == null ? "" : Message.countsIn(rows),
                        site + "/#/results/" + Alert.escaped(result.comparisonId()))
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining("; "));
    }
}

package dev.loadproof.cli.dbt;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** What a dbt project consists of, and where each model is built. */
public final class Manifest {
    private record Content(@JsonProperty(required = true) Map<String, Node> nodes) {}

    private final Map<String, Node> nodes;
    private final Map<String, List<Node.Test>> testsByNode = new HashMap<>();

    Manifest(Path folder, String ifMissing) {
        nodes = Artifact.MANIFEST.read(folder, Content.class, ifMissing).nodes;
        for (Node node : nodes.values()) {
            if (node.attachedNode() != null && node.testMetadata() != null) {
                testsByNode
                        .computeIfAbsent(node.attachedNode(), first -> new ArrayList<>())
                        .add(node.testMetadata());
            }
        }
    }

    public static Manifest ofProduction(Path folder) {
        return new Manifest(folder, "Give --state the folder that holds production's manifest.json.");
    }

    Optional<Node> node(String uniqueId) {
        return Optional.ofNullable(nodes.get(uniqueId));
    }

    /** The same model in this manifest, wherever it is built. */
    public Optional<Node> counterpartOf(Node model) {
        return node(model.uniqueId()).filter(Node::hasTable);
    }

    public List<Node> modelsAbsentFrom(Manifest other) {
        return nodes.values().stream()
                .filter(node -> node.hasTable() && other.counterpartOf(node).isEmpty())
                .toList();
    }

    /**
     * What may be a model's key, the likeliest first. dbt's own primary_key joins the columns of separate unique tests,
     * and a change in any of them would then show as a removed and an added row. So such tests are tried one by one.
     */
    public List<List<String>> keysOf(Node model) {
        List<String> primary = requireNonNullElse(model.primaryKey(), List.of());
        List<List<String>> tested = testsByNode.getOrDefault(model.uniqueId(), List.of()).stream()
                .map(test -> switch (test.name()) {
                    case "unique" -> columnsIn(test.kwargs().get("column_name"));
                    case "unique_combination_of_columns" ->
                        columnsIn(test.kwargs().get("combination_of_columns"));
                    default -> List.<String>of();
                })
                .sorted(Comparator.comparing((List<String> key) -> !primary.containsAll(key))
                        .thenComparing(key -> key.stream().noneMatch(column -> column.matches("(?is)(.*_)?(id|key)"))))
                .toList();
        boolean isTested = tested.stream().anyMatch(key -> !key.isEmpty() && primary.containsAll(key));
        return Stream.of(
                        isTested ? List.<List<String>>of() : List.of(primary),
                        List.of(columnsIn(model.config().uniqueKey())),
                        tested)
                .flatMap(List::stream)
                .filter(key -> !key.isEmpty())
                .map(key -> key.stream()
                        .map(column -> StringUtils.strip(column, " \"`"))
                        .toList())
                .distinct()
                .toList();
    }

    private static List<String> columnsIn(@Nullable JsonNode written) {
        return Stream.ofNullable(written)
                .flatMap(some -> some.isArray() ? some.valueStream() : Stream.of(some))
                .filter(JsonNode::isString)
                .map(JsonNode::asString)
                .toList();
    }
}

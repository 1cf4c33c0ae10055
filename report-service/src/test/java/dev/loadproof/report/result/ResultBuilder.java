package dev.loadproof.report.result;

import tools.jackson.databind.node.ObjectNode;

/** A stored result of a request that read two whole tables, until it is told otherwise. */
final class ResultBuilder {
    private final ObjectNode document = (ObjectNode) Documents.JSON.readTree("""
            {"source": "wh:a.t", "target": "wh:b.t",
             "scope": {"coverage": "WHOLE_TABLE", "excludedColumns": [], "partitions": [], "options": {}}}""");

    private ResultBuilder() {}

    static ResultBuilder ending(String verdict) {
        return new ResultBuilder().with("verdict", verdict);
    }

    static ResultBuilder match() {
        return ending("MATCH");
    }

    static ResultBuilder mismatch() {
        return ending("MISMATCH");
    }

    ResultBuilder with(String member, Object value) {
        document.set(member, Documents.JSON.valueToTree(value));
        return this;
    }

    Result build() {
        document.withArrayProperty("rules");
        return Documents.JSON.treeToValue(document, Result.class);
    }
}

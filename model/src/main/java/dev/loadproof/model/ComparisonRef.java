package dev.loadproof.model;

import org.jspecify.annotations.Nullable;

/** Which comparison something is about. The names are as results show them. */
public record ComparisonRef(
        String comparisonId,
        String runId,
        @Nullable String pair,
        @Nullable String source,
        String target,
        @Nullable String loadId,
        @Nullable String batchId,
        int attempt) {}

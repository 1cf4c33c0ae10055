package dev.loadproof.model;

/** A planned comparison. Its rough number of rows, 0 if unknown, decides how it is batched. */
public record ScanRequest(ComparisonRef ref, ComparisonSpec spec, long estimatedRows) {}

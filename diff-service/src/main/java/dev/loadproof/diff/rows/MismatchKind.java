package dev.loadproof.diff.rows;

/** The ways in which two tables can differ. */
public enum MismatchKind {
    CHANGED_VALUES,
    DUPLICATES,
    EXTRA_ROWS,
    EXTRA_TABLE,
    METRICS,
    MISSING_ROWS,
    MISSING_TABLE,
    SCHEMA
}

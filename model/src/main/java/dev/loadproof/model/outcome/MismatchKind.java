package dev.loadproof.model.outcome;

/** The ways in which two tables can differ. */
public enum MismatchKind {
    CHANGED_VALUES("Values changed"),
    DUPLICATES("Rows duplicated"),
    EXTRA_ROWS("Extra rows"),
    EXTRA_TABLE("Extra tables"),
    METRICS("Metrics differ"),
    MISSING_ROWS("Rows missing"),
    MISSING_TABLE("Tables missing"),
    SCHEMA("Schemas differ");

    public final String title;

    MismatchKind(String title) {
        this.title = title;
    }
}

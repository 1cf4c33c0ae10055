package dev.loadproof.diff.cause;

/** What can have happened to a column. Where two fit, the earlier says more and is named. */
public enum Cause {
    NULL_VS_EMPTY,
    BECAME_NULL,
    WHITESPACE,
    LETTER_CASE,
    LEADING_ZEROS,
    ENCODING,
    DAY_MONTH_SWAPPED,
    TIME_PRECISION,
    TIME_SHIFT,
    TRUNCATED,
    ROUNDED,
    SCALED
}

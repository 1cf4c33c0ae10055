package dev.loadproof.diff.cause;

/**
 * The pattern that explains nine in ten of a column's changes.
 *
 * @param detail its measure, such as "shifted by +05:30"; never a cell value
 */
public record Diagnosis(Cause cause, String detail) {}

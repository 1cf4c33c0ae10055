package dev.loadproof.model.outcome;

import org.jspecify.annotations.Nullable;

/**
 * How many changed rows differ in a column.
 *
 * @param detail the measure of the cause, such as "shifted by +05:30"; never a cell value
 */
public record ChangedColumn(
        String name,
        long changed,
        @Nullable Cause cause,
        @Nullable String detail) {}

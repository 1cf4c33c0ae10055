/** Aggregates of both sides, for the table and for each partition. */
@NullMarked
package dev.loadproof.comparison.metrics;

import org.jspecify.annotations.NullMarked;

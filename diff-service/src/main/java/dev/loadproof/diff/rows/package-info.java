/** Finds and counts the rows that differ. */
@NullMarked
package dev.loadproof.diff.rows;

import org.jspecify.annotations.NullMarked;

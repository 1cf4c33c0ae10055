/** The stage that finds and counts the rows that differ. */
@NullMarked
package dev.loadproof.comparison.diff;

import org.jspecify.annotations.NullMarked;

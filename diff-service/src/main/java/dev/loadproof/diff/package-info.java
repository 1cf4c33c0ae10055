/** The diff service: explains mismatches, or clears them. */
@NullMarked
package dev.loadproof.diff;

import org.jspecify.annotations.NullMarked;

/** Why rows differ: the pattern behind a column's changes, where whole rows concentrate, and what to do next. */
@NullMarked
package dev.loadproof.diff.cause;

import org.jspecify.annotations.NullMarked;

/** Why the rows differ, and the rules and queries that follow from that. */
@NullMarked
package dev.loadproof.comparison.cause;

import org.jspecify.annotations.NullMarked;

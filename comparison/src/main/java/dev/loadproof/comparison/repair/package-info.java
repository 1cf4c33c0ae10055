/** Writes the SQL that would make a target equal to its source, and runs none of it. */
@NullMarked
package dev.loadproof.comparison.repair;

import org.jspecify.annotations.NullMarked;

/** Puts files into a table, all or nothing. */
@NullMarked
package dev.loadproof.load.copy;

import org.jspecify.annotations.NullMarked;

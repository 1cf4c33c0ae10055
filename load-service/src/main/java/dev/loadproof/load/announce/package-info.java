/** Announces the loads of tools that write many tables, of which only some belong to a pair. */
@NullMarked
package dev.loadproof.load.announce;

import org.jspecify.annotations.NullMarked;

/** Staging files and changing tables, on each engine that can be loaded. */
@NullMarked
package dev.loadproof.warehouse.load;

import org.jspecify.annotations.NullMarked;

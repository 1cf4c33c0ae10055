/** How users name data: connections, tables, patterns, files and snapshots. */
@NullMarked
package dev.loadproof.model.reference;

import org.jspecify.annotations.NullMarked;

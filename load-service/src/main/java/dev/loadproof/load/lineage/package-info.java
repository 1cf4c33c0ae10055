/** Reads OpenLineage events, adds up those of a run, and matches its outputs to tables. */
@NullMarked
package dev.loadproof.load.lineage;

import org.jspecify.annotations.NullMarked;

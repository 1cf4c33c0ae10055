/** One load: from its files, through a stage, into the table and the ledger. */
@NullMarked
package dev.loadproof.load.change;

import org.jspecify.annotations.NullMarked;

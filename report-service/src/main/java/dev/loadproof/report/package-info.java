/** The report service: folds events into the store and serves it. */
@NullMarked
package dev.loadproof.report;

import org.jspecify.annotations.NullMarked;

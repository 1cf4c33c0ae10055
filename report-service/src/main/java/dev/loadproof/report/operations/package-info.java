/** The report service's background work, and the routes for those who run it. */
@NullMarked
package dev.loadproof.report.operations;

import org.jspecify.annotations.NullMarked;

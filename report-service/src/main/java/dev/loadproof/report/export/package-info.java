/** A run as a table for people or as CSV. */
@NullMarked
package dev.loadproof.report.export;

import org.jspecify.annotations.NullMarked;

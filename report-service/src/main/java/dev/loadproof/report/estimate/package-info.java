/** Comparisons that are prepared first and executed on confirmation, within limits. */
@NullMarked
package dev.loadproof.report.estimate;

import org.jspecify.annotations.NullMarked;

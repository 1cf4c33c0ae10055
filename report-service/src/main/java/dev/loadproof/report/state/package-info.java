/** The state of a pair of tables, as a pure function of its checks. */
@NullMarked
package dev.loadproof.report.state;

import org.jspecify.annotations.NullMarked;

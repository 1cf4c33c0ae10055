/** The routes by which a repair script is asked for and fetched. */
@NullMarked
package dev.loadproof.report.repair;

import org.jspecify.annotations.NullMarked;

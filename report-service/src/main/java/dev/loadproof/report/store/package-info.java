/** The report store, on SQLite or PostgreSQL. */
@NullMarked
package dev.loadproof.report.store;

import org.jspecify.annotations.NullMarked;

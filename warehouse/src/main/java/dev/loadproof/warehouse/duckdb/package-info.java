/** The DuckDB dialect. */
@NullMarked
package dev.loadproof.warehouse.duckdb;

import org.jspecify.annotations.NullMarked;

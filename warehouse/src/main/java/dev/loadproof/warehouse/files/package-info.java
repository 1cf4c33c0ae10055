/** CSV and Parquet files, read as tables by DuckDB. */
@NullMarked
package dev.loadproof.warehouse.files;

import org.jspecify.annotations.NullMarked;

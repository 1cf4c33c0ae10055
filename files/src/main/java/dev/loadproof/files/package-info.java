/** CSV, JSON and Parquet files, read as tables. */
@NullMarked
package dev.loadproof.files;

import org.jspecify.annotations.NullMarked;

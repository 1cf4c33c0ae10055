/** The Snowflake dialect. It is written from the documentation, and has not run against a real account. */
@NullMarked
package dev.loadproof.warehouse.snowflake;

import org.jspecify.annotations.NullMarked;

/** PostgreSQL, from version 13 on. */
@NullMarked
package dev.loadproof.warehouse.postgres;

import org.jspecify.annotations.NullMarked;

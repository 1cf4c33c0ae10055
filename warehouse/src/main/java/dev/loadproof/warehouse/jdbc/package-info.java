/** Any other database with a JDBC driver, whose rows are read out and compared in this process. */
@NullMarked
package dev.loadproof.warehouse.jdbc;

import org.jspecify.annotations.NullMarked;

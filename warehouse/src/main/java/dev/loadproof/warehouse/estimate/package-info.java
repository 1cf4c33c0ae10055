/** How much a query would read, by the catalog and the query plan alone. */
@NullMarked
package dev.loadproof.warehouse.estimate;

import org.jspecify.annotations.NullMarked;

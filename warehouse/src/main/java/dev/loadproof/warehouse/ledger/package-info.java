/** The record of loads that a warehouse keeps in its schema _loadproof. */
@NullMarked
package dev.loadproof.warehouse.ledger;

import org.jspecify.annotations.NullMarked;

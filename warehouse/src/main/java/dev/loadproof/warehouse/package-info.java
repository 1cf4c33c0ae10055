/** Connections to warehouses, and what every engine's dialect provides. */
@NullMarked
package dev.loadproof.warehouse;

import org.jspecify.annotations.NullMarked;

/** Column types, and the common ground on which two of them are compared. */
@NullMarked
package dev.loadproof.warehouse.types;

import org.jspecify.annotations.NullMarked;

/** What an engine says, and must be told, for a script that repairs its tables. */
@NullMarked
package dev.loadproof.warehouse.repair;

import org.jspecify.annotations.NullMarked;

/** Private working space on this machine: temporary files, and what the scratch database writes. */
@NullMarked
package dev.loadproof.warehouse.scratch;

import org.jspecify.annotations.NullMarked;

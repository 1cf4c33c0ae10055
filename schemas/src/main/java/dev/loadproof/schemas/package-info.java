/** Topic names, and the ids that tie events together. */
@NullMarked
package dev.loadproof.schemas;

import org.jspecify.annotations.NullMarked;

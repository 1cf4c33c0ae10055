/** How a comparison ends: the one function that decides it, and the one gate for what it may show. */
@NullMarked
package dev.loadproof.model.outcome;

import org.jspecify.annotations.NullMarked;

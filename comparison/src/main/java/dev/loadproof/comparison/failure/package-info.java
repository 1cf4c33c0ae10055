/** What a comparison's result says when its work fails. */
@NullMarked
package dev.loadproof.comparison.failure;

import org.jspecify.annotations.NullMarked;

/** What the fingerprint and the diff must agree on: which columns pair, what is in scope, and how rows are hashed. */
@NullMarked
package dev.loadproof.comparison;

import org.jspecify.annotations.NullMarked;

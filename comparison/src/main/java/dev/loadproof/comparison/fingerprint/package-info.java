/** The stage that hashes both sides, many pairs to a statement. */
@NullMarked
package dev.loadproof.comparison.fingerprint;

import org.jspecify.annotations.NullMarked;

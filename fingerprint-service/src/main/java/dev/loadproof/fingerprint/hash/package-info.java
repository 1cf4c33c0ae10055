/** Compares columns, counts and hashes inside the warehouse. */
@NullMarked
package dev.loadproof.fingerprint.hash;

import org.jspecify.annotations.NullMarked;

/** Turns a load or a request into pairs of tables. */
@NullMarked
package dev.loadproof.fingerprint.plan;

import org.jspecify.annotations.NullMarked;

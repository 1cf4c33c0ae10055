/** The fingerprint service: binds planning and hashing to their topics. */
@NullMarked
package dev.loadproof.fingerprint;

import org.jspecify.annotations.NullMarked;

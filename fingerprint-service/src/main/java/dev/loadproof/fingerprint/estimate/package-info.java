/** Checks a request and sizes it before anything is compared. */
@NullMarked
package dev.loadproof.fingerprint.estimate;

import org.jspecify.annotations.NullMarked;

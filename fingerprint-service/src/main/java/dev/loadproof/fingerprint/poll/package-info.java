/** Notices loads that nobody announces. */
@NullMarked
package dev.loadproof.fingerprint.poll;

import org.jspecify.annotations.NullMarked;

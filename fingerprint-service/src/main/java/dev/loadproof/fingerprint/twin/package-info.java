/** Holds the loads of each pair of tables until their twins have landed and their verdict is sure. */
@NullMarked
package dev.loadproof.fingerprint.twin;

import org.jspecify.annotations.NullMarked;

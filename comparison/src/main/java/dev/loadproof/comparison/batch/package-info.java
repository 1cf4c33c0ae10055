/** What the fingerprint and the diff need to put many comparisons into one statement. */
@NullMarked
package dev.loadproof.comparison.batch;

import org.jspecify.annotations.NullMarked;

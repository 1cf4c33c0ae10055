/** Checks that the values of local files fit their columns, and stages them. */
@NullMarked
package dev.loadproof.files.load;

import org.jspecify.annotations.NullMarked;

/** What a table should look like, and the operations that change it without loading files. */
@NullMarked
package dev.loadproof.load.table;

import org.jspecify.annotations.NullMarked;

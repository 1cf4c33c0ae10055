/** The rules that a table's options can declare. */
@NullMarked
package dev.loadproof.config.rules;

import org.jspecify.annotations.NullMarked;

/** The rules that excuse differences. */
@NullMarked
package dev.loadproof.comparison.rules;

import org.jspecify.annotations.NullMarked;

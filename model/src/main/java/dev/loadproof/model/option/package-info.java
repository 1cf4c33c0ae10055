/** The options of a comparison, and the rules among them. */
@NullMarked
package dev.loadproof.model.option;

import org.jspecify.annotations.NullMarked;

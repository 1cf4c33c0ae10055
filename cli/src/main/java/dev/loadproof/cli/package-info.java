/** The loadproof command. */
@NullMarked
package dev.loadproof.cli;

import org.jspecify.annotations.NullMarked;

/** Decides which events run when, and what becomes of one that fails. It knows no topic. */
@NullMarked
package dev.loadproof.platform.work;

import org.jspecify.annotations.NullMarked;

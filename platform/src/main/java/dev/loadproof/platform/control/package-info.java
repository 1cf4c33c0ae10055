/** Pausing, cancelling and outages, as the stages meet them. */
@NullMarked
package dev.loadproof.platform.control;

import org.jspecify.annotations.NullMarked;

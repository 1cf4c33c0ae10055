/** Puts results in the order of their arrival, for those who follow them. */
@NullMarked
package dev.loadproof.report.feed;

import org.jspecify.annotations.NullMarked;

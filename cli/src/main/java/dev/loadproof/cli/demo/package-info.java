/** A shop whose data is loaded twice, once with faults. */
@NullMarked
package dev.loadproof.cli.demo;

import org.jspecify.annotations.NullMarked;

/** Sending and receiving events without losing any. */
@NullMarked
package dev.loadproof.platform.kafka;

import org.jspecify.annotations.NullMarked;

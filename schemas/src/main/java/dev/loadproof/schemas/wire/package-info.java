/** Confluent's wire format, and a client for its schema registry API. */
@NullMarked
package dev.loadproof.schemas.wire;

import org.jspecify.annotations.NullMarked;

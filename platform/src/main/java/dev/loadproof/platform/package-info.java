/** Starts a service: its Spring context, its Kafka bindings and its HTTP port. */
@NullMarked
package dev.loadproof.platform;

import org.jspecify.annotations.NullMarked;

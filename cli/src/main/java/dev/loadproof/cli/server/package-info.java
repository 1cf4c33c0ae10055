/** Everything in one process: the four services, a Kafka broker and a schema registry. */
@NullMarked
package dev.loadproof.cli.server;

import org.jspecify.annotations.NullMarked;

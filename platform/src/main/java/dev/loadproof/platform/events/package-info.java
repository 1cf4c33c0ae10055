/** The mapping between the model and the Avro records on the topics. */
@NullMarked
package dev.loadproof.platform.events;

import org.jspecify.annotations.NullMarked;

/** loadproof.yml and requests, read into the model. */
@NullMarked
package dev.loadproof.configuration;

import org.jspecify.annotations.NullMarked;

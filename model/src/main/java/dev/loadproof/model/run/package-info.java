/** Requests for runs and loads, and what is planned from them. */
@NullMarked
package dev.loadproof.model.run;

import org.jspecify.annotations.NullMarked;

/** Who may call a service, and how it answers with an error. */
@NullMarked
package dev.loadproof.platform.http;

import org.jspecify.annotations.NullMarked;

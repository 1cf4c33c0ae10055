/** The load service: accepts loads and announcements, and publishes TableLoaded. */
@NullMarked
package dev.loadproof.load;

import org.jspecify.annotations.NullMarked;

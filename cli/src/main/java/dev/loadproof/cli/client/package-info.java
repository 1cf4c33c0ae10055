/** The two ways to carry a command out: in this process, or through running services. */
@NullMarked
package dev.loadproof.cli.client;

import org.jspecify.annotations.NullMarked;

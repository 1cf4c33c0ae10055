/** What every module checks its input with. The released exception and setting fix this package's name. */
@NullMarked
package dev.loadproof.config;

import org.jspecify.annotations.NullMarked;

/** Plans a repair as a run would be planned, and writes its script. */
@NullMarked
package dev.loadproof.fingerprint.repair;

import org.jspecify.annotations.NullMarked;

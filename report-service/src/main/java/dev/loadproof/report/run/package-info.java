/** Starting, controlling and listing runs, for those who may. */
@NullMarked
package dev.loadproof.report.run;

import org.jspecify.annotations.NullMarked;

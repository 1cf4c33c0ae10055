/** Results and runs, as the JSON documents that users read. */
@NullMarked
package dev.loadproof.report.result;

import org.jspecify.annotations.NullMarked;

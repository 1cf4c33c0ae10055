/** The web report: its page, and the routes that exist for its sake. */
@NullMarked
package dev.loadproof.report.web;

import org.jspecify.annotations.NullMarked;

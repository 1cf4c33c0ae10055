/** Tells webhooks and Slack when a table's state changes. */
@NullMarked
package dev.loadproof.report.alert;

import org.jspecify.annotations.NullMarked;

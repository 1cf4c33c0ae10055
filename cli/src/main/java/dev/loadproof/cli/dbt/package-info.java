/** Reads what dbt leaves in its target folder. */
@NullMarked
package dev.loadproof.cli.dbt;

import org.jspecify.annotations.NullMarked;

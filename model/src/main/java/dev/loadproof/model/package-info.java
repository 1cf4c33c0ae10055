/** What is compared, and the values that pass between the stages. */
@NullMarked
package dev.loadproof.model;

import org.jspecify.annotations.NullMarked;

/** loadproof.yml, requests and references as typed, checked values. */
@NullMarked
package dev.loadproof.config;

import org.jspecify.annotations.NullMarked;

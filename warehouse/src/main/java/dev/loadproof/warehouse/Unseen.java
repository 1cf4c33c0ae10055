package dev.loadproof.warehouse;

/**
 * Something that a reference names and its reader cannot see, or may not. It bars a match.
 *
 * @param clause names the thing and the way out, so that it can follow "No difference was found, but"
 * @param isRolesView whether it is only that the role sees less than there is, which visible-rows-only accepts
 */
public record Unseen(String clause, boolean isRolesView) {}

package dev.loadproof.warehouse;

/**
 * A rough amount of data.
 *
 * @param state text that changes when the data does, as far as the catalog can tell
 */
public record Size(long rows, long bytes, String state) {}

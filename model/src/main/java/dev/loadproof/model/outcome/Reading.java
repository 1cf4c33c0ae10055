package dev.loadproof.model.outcome;

import java.util.List;

/**
 * What the reader of one side says that it saw, and did not see.
 *
 * @param rows how many rows of the scope it accounts for
 * @param unseen each thing that the reference names and the reader could not see, as a clause that follows "No
 *     difference was found, but"
 */
public record Reading(long rows, List<String> unseen) {}

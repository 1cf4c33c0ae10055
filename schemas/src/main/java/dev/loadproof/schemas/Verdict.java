package dev.loadproof.schemas;

/** How a comparison ended. Events carry the name as text, so that new verdicts break no reader. */
public enum Verdict {
    /** Every compared column of every row in scope was read on both sides and is equal. */
    MATCH,
    MISMATCH,
    ERROR,
    /** No difference was found, but not every value was compared. */
    UNPROVEN,
    /** A later load replaced the data before it could be checked. */
    SUPERSEDED,
    CANCELLED,
    /** Not final: the twin has yet to load the batch. The outcome replaces it under the same comparison id. */
    WAITING
}

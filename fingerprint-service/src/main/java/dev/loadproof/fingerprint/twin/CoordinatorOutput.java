package dev.loadproof.fingerprint.twin;

import dev.loadproof.model.ScanRequest;
import dev.loadproof.model.outcome.Outcome;

/** What a pair's state machine wants sent. */
public sealed interface CoordinatorOutput {

    /** For the fingerprint stage. */
    record Request(ScanRequest scan) implements CoordinatorOutput {}

    /** What a load has come to, WAITING included. Its cell values are the chunks of the comparison {@code scanId}. */
    record Report(Outcome outcome, int chunks, String scanId) implements CoordinatorOutput {}
}

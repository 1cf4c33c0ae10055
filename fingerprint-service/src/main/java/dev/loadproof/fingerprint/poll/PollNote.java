package dev.loadproof.fingerprint.poll;

import java.time.Instant;
import java.util.List;

/**
 * What the instances tell each other of a polled source and target, and read again after a restart. The latest under
 * each key counts.
 *
 * @param tokens of the source and the target, as they were just before a whole check read them
 * @param lastCommits likewise, or an empty text where the engine does not tell
 */
public record PollNote(String key, Instant at, Instant until, List<String> tokens, List<String> lastCommits) {
    static PollNote checked(String twins, Instant at, List<String> tokens, List<String> lastCommits) {
        return new PollNote(twins, at, at, tokens, lastCommits);
    }

    /** Says that a load's check is on its way, so that polling starts no second one. */
    static PollNote expected(String twins, Instant at, Instant until) {
        return new PollNote(expectationOf(twins), at, until, List.of(), List.of());
    }

    static String expectationOf(String twins) {
        return twins + "/expected";
    }
}

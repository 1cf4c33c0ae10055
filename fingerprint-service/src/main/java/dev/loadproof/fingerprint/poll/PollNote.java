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
public record PollNote(Subject subject, Instant at, Instant until, List<String> tokens, List<String> lastCommits) {
    /** A pair's source and target, with the names of those that are tables. */
    public record Subject(String key, String pair, List<String> tables) {
        Subject expectation() {
            return new Subject(key + "/expected", pair, tables);
        }
    }

    static PollNote checked(Subject twins, Instant at, List<String> tokens, List<String> lastCommits) {
        return new PollNote(twins, at, at, tokens, lastCommits);
    }

    /** For twins that no scan will read, since a side is not there. */
    static PollNote missing(Subject twins, Instant at, List<String> tokens) {
        return checked(twins, at, tokens, List.of("", ""));
    }

    /** Says that a load's check is on its way, so that polling starts no second one. */
    static PollNote expected(Subject twins, Instant at, Instant until) {
        return new PollNote(twins.expectation(), at, until, List.of(), List.of());
    }

    /** Whether it tells of something that was there, and so can vanish. */
    boolean sawAnything() {
        return !List.of(SignalReader.ABSENT, SignalReader.SILENT).containsAll(tokens);
    }
}

package dev.loadproof.fingerprint.poll;

import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.option.TableOptions;
import java.time.Duration;
import java.util.Optional;
import org.apache.commons.lang3.ObjectUtils;

/**
 * How a table is polled.
 *
 * @param stillness how long it must go unchanged before its check: from one poll to the next, which may come a little
 *     early, and long enough for its loader to announce it
 */
record PollTimes(Duration every, Duration stillness) {
    /** Empty for a table that is not polled. */
    static Optional<PollTimes> of(TableOptions options) {
        return options.get(TableOption.POLL_EVERY)
                .filter(every -> !every.isZero())
                .map(every ->
                        new PollTimes(every, ObjectUtils.max(every.dividedBy(2), options.get(TableOption.SETTLE))));
    }

    /** For a table that is never still. It leaves a mismatch time to settle before the next check supersedes it. */
    Duration longestWait() {
        return ObjectUtils.max(every.multipliedBy(5), stillness.multipliedBy(2));
    }
}

package dev.loadproof.model.option;

import dev.loadproof.config.Setting;
import java.time.Duration;

/** How often, and after how long, differing keys are read again. */
public record Recheck(Duration after, int times) {
    public static Recheck read(Setting recheck) {
        recheck.allowOnly("after", "times");
        return new Recheck(
                recheck.required("after").duration(),
                recheck.find("times").map(times -> times.integer(0, 100)).orElse(1));
    }
}

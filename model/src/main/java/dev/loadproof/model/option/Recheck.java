package dev.loadproof.model.option;

import dev.loadproof.config.Setting;
import java.time.Duration;
import java.util.Map;

/** How often, and after how long, differing keys are read again. */
public record Recheck(Duration after, int times) {
    /** A mapping, or the two in one word, as in 8s,2. */
    public static Recheck read(Setting given) {
        Setting recheck = given.plain() instanceof String ? given.parsedBy(Recheck::mappingOf) : given;
        recheck.allowOnly("after", "times");
        return new Recheck(
                recheck.required("after").duration(),
                recheck.find("times").map(times -> times.integer(0, 100)).orElse(1));
    }

    private static Setting mappingOf(String text) {
        String[] parts = text.strip().split(" *, *", 2);
        return Setting.of(
                "recheck " + text, "recheck", Map.of("after", parts[0], "times", parts.length > 1 ? parts[1] : "1"));
    }
}

package dev.loadproof.configuration;

import dev.loadproof.config.Names;
import dev.loadproof.config.Setting;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The limits on comparisons that are prepared and then executed, as all those from the web report are. */
public record EstimateSettings(
        long maxBytes, Duration timeLimit, Duration expiresAfter, int maxRunningPerToken, int maxRunning) {
    private static final Pattern SIZE = Pattern.compile("(?i)(\\d{1,18}(?:\\.\\d{1,6})?) ?(?:([kmgt])(i?))?b?");
    private static final long TEN_GIGABYTES = 10_000_000_000L;

    static EstimateSettings read(Setting estimates) {
        estimates.allowOnly("max-size", "time-limit", "expires-after", "max-running-per-token", "max-running");
        return new EstimateSettings(
                estimates.find("max-size").map(EstimateSettings::bytesIn).orElse(TEN_GIGABYTES),
                estimates.find("time-limit").map(EstimateSettings::timeIn).orElse(Duration.ofMinutes(5)),
                estimates.find("expires-after").map(EstimateSettings::timeIn).orElse(Duration.ofMinutes(5)),
                estimates.integerOr("max-running-per-token", 1, 1000, 1),
                estimates.integerOr("max-running", 1, 1000, 4));
    }

    private static Duration timeIn(Setting time) {
        if (time.duration().isZero()) {
            throw time.mustBe("longer than no time at all");
        }
        return time.duration();
    }

    private static long bytesIn(Setting size) {
        Matcher parts = SIZE.matcher(size.text());
        if (!parts.matches()) {
            throw size.mustBe("a size such as 500MB, 10GB or 1TiB");
        }
        int power = parts.group(2) == null ? 0 : "kmgt".indexOf(Names.fold(parts.group(2))) + 1;
        int base = "i".equalsIgnoreCase(parts.group(3)) ? 1024 : 1000;
        return Math.round(Double.parseDouble(parts.group(1)) * Math.pow(base, power));
    }
}

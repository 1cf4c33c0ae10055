package dev.loadproof.comparison;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * What a scan in buckets hands to the diff, which then need not hash the whole tables again.
 *
 * @param digest of the scan's SQL and of the fingerprints of the differing buckets
 */
public record BucketHint(int buckets, long sourceRows, long targetRows, String digest, List<Integer> differing) {
    private static final String FORM = "1 \\d{1,9} \\d{1,18} \\d{1,18} \\S+ [\\d,]+";

    static String digestOf(String text) {
        return UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString();
    }

    public String toText() {
        return "1 " + buckets + " " + sourceRows + " " + targetRows + " " + digest + " "
                + differing.stream().map(String::valueOf).collect(joining(","));
    }

    /** Empty for no lead, and for one that another version wrote. */
    public static Optional<BucketHint> fromText(String text) {
        if (!text.matches(FORM)) {
            return Optional.empty();
        }
        String[] parts = text.split(" ", -1);
        return Optional.of(new BucketHint(
                Integer.parseInt(parts[1]),
                Long.parseLong(parts[2]),
                Long.parseLong(parts[3]),
                parts[4],
                Stream.of(parts[5].split(",", -1)).map(Integer::valueOf).toList()));
    }
}

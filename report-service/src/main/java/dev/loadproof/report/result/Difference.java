package dev.loadproof.report.result;

import dev.loadproof.schemas.events.internal.DifferencesFound;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One differing row. A changed row shows only the columns that changed; an added or removed one shows all of them.
 *
 * @param duplicate set when the row's key occurs more than once on a side
 */
public record Difference(
        String change,
        @Nullable String duplicate,
        Map<String, @Nullable String> key,
        @Nullable Map<String, @Nullable String> source,
        @Nullable Map<String, @Nullable String> target) {

    public static List<Difference> in(DifferencesFound chunk) {
        return Evidence.in(chunk).differences();
    }
}

package dev.loadproof.load.copy;

import dev.loadproof.config.Setting;
import java.util.List;

/**
 * The options of a copy.
 *
 * @param fullRefresh replace the table's rows instead of adding to them
 * @param force load a file even if the table has had the same bytes before
 */
public record CopyOptions(boolean fullRefresh, boolean force) {
    public static final List<String> KEYS = List.of("full-refresh", "force");

    public static CopyOptions in(Setting request) {
        return new CopyOptions(
                request.find("full-refresh").map(Setting::flag).orElse(false),
                request.find("force").map(Setting::flag).orElse(false));
    }
}

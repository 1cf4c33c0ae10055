package dev.loadproof.warehouse.load;

import dev.loadproof.model.option.CsvOptions;
import dev.loadproof.model.reference.FileRoots;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How a load reads its files.
 *
 * @param zone in which a zoneless time is read for a zoned column, and a zoned one stored in a zoneless column
 * @param expressions SQL for some columns, over the files' own
 * @param deleteWhen SQL over the files' columns that is true for a row which deletes its key
 * @param rejects where bad rows are set aside; null if one fails the load
 *
 * @param records JSON Lines that came with the request, in place of files
 * @param fileFormat on Snowflake, a named format or the options of one */
public record ReadOptions(
        FileRoots roots,
        CsvOptions csv,
        ZoneId zone,
        Map<String, String> expressions,
        @Nullable String deleteWhen,
        @Nullable Path rejects,
        @Nullable String records,
        @Nullable String fileFormat,
        @Nullable String storageIntegration) {

    /** SQL for whether a row deletes its key, which is never NULL. */
    public Optional<String> deletes() {
        return Optional.ofNullable(deleteWhen)
                .map(condition -> "coalesce(CAST((" + condition + "\n) AS BOOLEAN), false)");
    }
}

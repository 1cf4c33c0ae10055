package dev.loadproof.cli;

import dev.loadproof.model.reference.FileRoots;
import java.util.Map;

/** The flags that every way of loading rows has. */
final class LoadFlags extends RequestFlags {
    LoadFlags() {
        list("key", "COLUMN", "The columns that identify a row, for a merge or --deduplicate.");
        list(
                "order-by",
                "COLUMN",
                "The columns that tell which of a key's rows is the newest (default: the last in the files).");
        list("columns", "COLUMN", "Load only these of the files' columns.");
        list("column", "NAME=EXPR", "Compute a column from the files' own. Repeatable.")
                .splitRegex("");
        toggle("case-sensitive", "Match columns by their exact spelling.");
        toggle("clean-names", "Turn hyphens, spaces and other signs in the files' column names into underscores.");
        toggle("metadata", "Add the columns _file_name, _row_number and _load_timestamp.");
        mapping("metadata-column", "KIND=NAME", "Add file-name, row-number or load-time under this name. Repeatable.");
        value("on-error", "fail|continue", "Whether a bad row fails the load (the default) or is set aside.");
        value(
                "rejects",
                "FILE",
                "The CSV file for rows that are set aside (default: a new one in the working directory).");
        value("min-rows", "N", "Fail, and change nothing, unless the files have at least so many good rows.");
        value("max-rejects", "N|N%%", "Set bad rows aside, but fail and change nothing if there are more than this.");
        value(
                "stage-format",
                "FORMAT",
                "For files that Snowflake reads: a named file format, or options such as 'TYPE = JSON'.");
        value("storage-integration", "NAME", "The integration through which Snowflake reads an s3, gcs or azure URL.");
        value("timezone", "ZONE", "The zone in which a zoneless time is read for a zoned column (default: UTC).");
        toggle("allow-side-effects", "Let the table's foreign keys, triggers, rules and heirs change other tables.");
        value("batch", "ID", "The batch that this load belongs to.");
        value("load-id", "ID", "An id of your own; running the command again with it loads nothing more.");
    }

    @Override
    Request request() {
        Request request = super.request();
        Map<String, Object> members = request.members();
        members.computeIfPresent(
                "rejects", (key, file) -> FileRoots.pathOf(file.toString()).toString());
        return request.with("metadata", members.remove("metadata-column")).with("batchId", members.remove("batch"));
    }
}

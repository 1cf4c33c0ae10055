package dev.loadproof.warehouse.snowflake;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.warehouse.Session;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The named file format that INFER_SCHEMA and COPY read a stage with. */
final class StageFormat {
    private static final String VALUE = "(?:\\w+|'(?:[^'\\\\]|\\\\.|'')*')";
    private static final Pattern OPTIONS =
            Pattern.compile("(?:\\s*\\w+\\s*=\\s*(?:" + VALUE + "|\\(\\s*(?:" + VALUE + "\\s*,?\\s*)*\\))\\s*,?)+");

    private StageFormat() {}
    /** {@code given} is a format's name, its options, or null to go by the first file's name. */
    static String named(
            Session session, @Nullable String given, String firstFile, boolean byName, String temporaryName) {
        if (given != null && !given.contains("=")) {
            return SnowflakeSql.name(SnowflakeSql.partsOf(given, "a file format"));
        }
        if (given != null && !OPTIONS.matcher(given).matches()) {
            throw LoadproofException.invalid(
                    "--stage-format is neither a name nor a list of options. Write it as in TYPE = JSON STRIP_OUTER_ARRAY = TRUE.");
        }
        session.update("CREATE OR REPLACE TEMPORARY FILE FORMAT " + temporaryName + " "
                + (given != null ? given : withHeader(optionsFor(firstFile), byName)));
        return temporaryName;
    }

    private static String withHeader(String options, boolean byName) {
        return !options.contains("TYPE = CSV")
                ? options
                : options
                        + (byName ? " PARSE_HEADER = TRUE ERROR_ON_COLUMN_COUNT_MISMATCH = FALSE" : " SKIP_HEADER = 1");
    }

    /** Snowflake's defaults know no quotes, take a backslash for an escape, and read Parquet's bytes as text. */
    static String optionsFor(String path) {
        String file = Names.fold(path);
        if (file.endsWith(".parquet")) {
            return "TYPE = PARQUET USE_LOGICAL_TYPE = TRUE BINARY_AS_TEXT = FALSE";
        } else if (file.matches("(?s).*[.](json|jsonl|ndjson)([.]gz)?")) {
            return "TYPE = JSON STRIP_OUTER_ARRAY = TRUE";
        }
        return "TYPE = CSV FIELD_DELIMITER = '" + (file.contains(".tsv") ? "\\t" : ",")
                + "' FIELD_OPTIONALLY_ENCLOSED_BY = '\"' ESCAPE_UNENCLOSED_FIELD = NONE NULL_IF = () SKIP_BLANK_LINES = TRUE";
    }
}

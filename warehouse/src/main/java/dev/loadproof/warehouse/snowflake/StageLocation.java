package dev.loadproof.warehouse.snowflake;

import static java.util.Objects.requireNonNullElse;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.model.reference.Wildcard;
import dev.loadproof.warehouse.Session;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Files in a stage: one that exists, or a temporary one on a URL.
 *
 * @param stage as it is written after an @
 * @param root what LIST puts before a path within the stage; empty for an internal stage, whose own name it puts there. A stage's URL may lack its last slash. */
record StageLocation(String stage, String root, String path) {
    private static final Pattern IN_STAGE = Pattern.compile("(?s)@((?:\"(?:[^\"]|\"\")+\"|[^/\"])+)(?:/(.*))?");
    private static final Pattern URL = Pattern.compile("(?s)((?:s3|s3gov|gcs|gs|azure)://[^/]+/(?:.*/)?)(.*)");
    /** A file, by its path within the stage. */
    record Listed(String name, String path, String version, String size) {
        String checksum() {
            return version + ":" + size;
        }
    }
    /** The temporary stage is made in a dry run too: it is needed to look at the files, and goes with the session. */
    static StageLocation of(Session session, String place, @Nullable String integration, String temporaryName) {
        Matcher staged = IN_STAGE.matcher(place);
        if (staged.matches()) {
            String stage = staged.group(1).equals("~")
                    ? "~"
                    : SnowflakeSql.name(SnowflakeSql.partsOf(staged.group(1), "a stage"));
            return new StageLocation(
                    stage, stage.equals("~") ? "" : rootOf(session, stage), requireNonNullElse(staged.group(2), ""));
        }
        Matcher url = URL.matcher(place.matches("[^/]*//[^/]*") ? place + "/" : place);
        if (!url.matches() || integration == null) {
            throw LoadproofException.invalid(
                    place
                            + " cannot be loaded. Name an s3://, gcs:// or azure:// URL together with --storage-integration, or a stage as @schema.stage/path.");
        }
        String root = url.group(1).replaceFirst("^gs:", "gcs:");
        session.update("CREATE OR REPLACE TEMPORARY STAGE " + temporaryName + " URL = " + SnowflakeSql.literal(root)
                + " STORAGE_INTEGRATION = "
                + SnowflakeSql.name(SnowflakeSql.partsOf(integration, "a storage integration")));
        return new StageLocation(temporaryName, root, url.group(2));
    }

    private static String rootOf(Session session, String stage) {
        List<String> urls = session.list(
                "DESCRIBE STAGE " + stage,
                row -> row.getString("property").equals("URL")
                        ? requireNonNullElse(row.getString("property_value"), "")
                        : "");
        return String.join("", urls).replaceAll("^\\[\"|\"]$", "");
    }

    String sql(String within) {
        return SnowflakeSql.literal("@" + stage + "/" + within);
    }

    /** What stands after FROM for one file's rows, with a WHERE. */
    String only(Listed file, String format) {
        return sql(file.path) + " (FILE_FORMAT => " + SnowflakeSql.literal(format)
                + ") WHERE ENDSWITH(METADATA$FILENAME, " + SnowflakeSql.literal(file.path) + ")";
    }

    private String missingSlash() {
        return root.isEmpty() || root.endsWith("/") ? "" : "/";
    }

    /** The location that goes with {@link #files}. */
    String beforeFiles() {
        return SnowflakeSql.literal("@" + stage + (missingSlash().isEmpty() ? "/" : ""));
    }

    /** Snowflake puts no separator between a stage's URL and these names. */
    String files(List<Listed> files) {
        return "("
                + SnowflakeSql.literals(
                        files.stream().map(file -> missingSlash() + file.path).toList()) + ")";
    }

    /**
     * An internal stage encrypts each upload with a new key, so there LIST's checksum differs for the same content, which
     * has to be read. Files that cannot be read so are absent.
     */
    Map<Listed, String> checksumsOfContent(Session session, List<Listed> files, String temporaryFormat) {
        if (!root.isEmpty()) {
            return Map.of();
        }
        boolean areParquet =
                files.stream().allMatch(file -> Names.fold(file.path).endsWith(".parquet"));
        // This encoding gives each byte a character of its own.
        String format = StageFormat.named(
                session,
                areParquet
                        ? "TYPE = PARQUET BINARY_AS_TEXT = FALSE"
                        : "TYPE = CSV FIELD_DELIMITER = NONE ESCAPE_UNENCLOSED_FIELD = NONE NULL_IF = () ENCODING = 'ISO88591'",
                "",
                false,
                temporaryFormat);
        Map<String, Listed> byPath = files.stream().collect(Collectors.toMap(Listed::path, file -> file));
        Map<Listed, String> checksums = new HashMap<>();
        String query = "SELECT METADATA$FILENAME, HASH_AGG(METADATA$FILE_ROW_NUMBER, $1) FROM " + sql(prefix())
                + " (FILE_FORMAT => " + SnowflakeSql.literal(format) + ") GROUP BY 1";
        SnowflakeErrors.ifAllowed(() -> session.list(query, row -> List.of(row.getString(1), row.getString(2))))
                .orElse(List.of())
                .forEach(row -> Optional.ofNullable(byPath.get(row.get(0)))
                        .ifPresent(file -> checksums.put(file, row.get(1) + ":" + file.size)));
        return checksums;
    }

    private String prefix() {
        return path.replaceFirst("(?s)[*?].*", "");
    }

    /** To Snowflake a path is a mere prefix, so a.csv would bring a.csv.bak along. Here it is a file, a folder or a pattern. */
    List<Listed> list(Session session) {
        String prefix = prefix();
        Wildcard pattern = new Wildcard(path);
        String folder = path.isEmpty() || path.endsWith("/") ? path : path + "/";
        Predicate<String> isNamed = file -> file.equals(path)
                || (file.startsWith(folder) && !file.substring(folder.length()).matches("(?s)(.*/)?[._].*"));
        Predicate<String> wanted = prefix.equals(path) ? isNamed : pattern::matches;
        return session.list("LIST " + sql(prefix), this::listed).stream()
                .filter(file -> missingSlash().isEmpty() || file.name.startsWith("/", root.length()))
                .filter(file -> !file.path.endsWith("/") && wanted.test(file.path))
                .sorted(Comparator.comparing(Listed::path))
                .toList();
    }

    private Listed listed(ResultSet row) throws SQLException {
        String name = row.getString("name");
        int start = stage.equals("~")
                ? 0
                : root.isEmpty()
                        ? name.indexOf('/') + 1
                        : root.length() + missingSlash().length();
        String version = requireNonNullElse(row.getString("md5"), name + row.getString("last_modified"));
        return new Listed(name, name.substring(Math.min(start, name.length())), version, row.getString("size"));
    }

    /** How results name one of its files. */
    String nameOf(Listed file) {
        return root.isEmpty() ? "@" + stage + "/" + file.path : file.name;
    }
}

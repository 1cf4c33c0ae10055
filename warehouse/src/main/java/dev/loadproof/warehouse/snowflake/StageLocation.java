package dev.loadproof.warehouse.snowflake;

import static java.util.Objects.requireNonNullElse;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.reference.Wildcard;
import dev.loadproof.warehouse.Session;
import java.net.URL;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Files in a stage: one that exists, or a temporary one on a URL.
 *
 * @param stage as it is written after an @
 * @param root what LIST puts before a path within the stage; empty for an internal stage, whose own name it puts there */
record StageLocation(String stage, String root, String path) {
    private static final Pattern IN_STAGE = Pattern.compile("(?s)@((?:\"(?:[^\"]|\"\")+\"|[^/\"])+)(?:/(.*))?");
    private static final Pattern URL = Pattern.compile("(?s)((?:s3|s3gov|gcs|gs|azure)://[^/]+/(?:.*/)?)(.*)");
    /** A file, by its path within the stage. */
    record Listed(String name, String path, String checksum) {}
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
        String url = String.join("", urls).replaceAll("^\\[\"|\"]$", "");
        return url.isEmpty() || url.endsWith("/") ? url : url + "/";
    }

    String sql(String within) {
        return SnowflakeSql.literal("@" + stage + "/" + within);
    }
    /** To Snowflake a path is a mere prefix, so a.csv would bring a.csv.bak along. Here it is a file, a folder or a pattern. */
    List<Listed> list(Session session) {
        String prefix = path.replaceFirst("(?s)[*?].*", "");
        Wildcard pattern = new Wildcard(path);
        String folder = path.isEmpty() || path.endsWith("/") ? path : path + "/";
        Predicate<String> isNamed = file -> file.equals(path)
                || (file.startsWith(folder) && !file.substring(folder.length()).matches("(?s)(.*/)?[._].*"));
        Predicate<String> wanted = prefix.equals(path) ? isNamed : pattern::matches;
        return session.list("LIST " + sql(prefix), this::listed).stream()
                .filter(file -> !file.path.endsWith("/") && wanted.test(file.path))
                .sorted(Comparator.comparing(Listed::path))
                .toList();
    }

    private Listed listed(ResultSet row) throws SQLException {
        String name = row.getString("name");
        int start = stage.equals("~") ? 0 : root.isEmpty() ? name.indexOf('/') + 1 : root.length();
        String version = requireNonNullElse(row.getString("md5"), name + row.getString("last_modified"));
        return new Listed(name, name.substring(start), version + ":" + row.getString("size"));
    }

    /** How results name one of its files. */
    String nameOf(Listed file) {
        return root.isEmpty() ? "@" + stage + "/" + file.path : file.name;
    }
}

package dev.loadproof.warehouse.snowflake;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.reference.Wildcard;
import dev.loadproof.warehouse.Session;
import java.net.URL;
import java.util.Comparator;
import java.util.List;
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
            String url = stage.equals("~")
                    ? ""
                    : session
                            .list(
                                    "DESCRIBE STAGE " + stage,
                                    row -> row.getString("property").equals("URL")
                                            ? requireNonNullElse(row.getString("property_value"), "")
                                            : "")
                            .stream()
                            .collect(joining())
                            .replaceAll("^\\[\"|\"]$", "");
            return new StageLocation(
                    stage,
                    url.isEmpty() || url.endsWith("/") ? url : url + "/",
                    requireNonNullElse(staged.group(2), ""));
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

    String sql(String within) {
        return SnowflakeSql.literal("@" + stage + "/" + within);
    }
    /** To Snowflake a path is a mere prefix, so a.csv would bring a.csv.bak along. Here it is a file, a folder or a pattern. */
    List<Listed> list(Session session) {
        String prefix = path.replaceFirst("(?s)[*?].*", "");
        Wildcard pattern = new Wildcard(path);
        String folder = path.isEmpty() || path.endsWith("/") ? path : path + "/";
        return session
                .list("LIST " + sql(prefix), row -> {
                    String name = row.getString("name");
                    return new Listed(
                            name,
                            stage.equals("~")
                                    ? name
                                    : name.substring(root.isEmpty() ? name.indexOf('/') + 1 : root.length()),
                            requireNonNullElse(row.getString("md5"), name + row.getString("last_modified")) + ":"
                                    + row.getString("size"));
                })
                .stream()
                .filter(file -> !file.path.endsWith("/")
                        && (prefix.equals(path)
                                ? file.path.equals(path)
                                        || (file.path.startsWith(folder)
                                                && !file.path
                                                        .substring(folder.length())
                                                        .matches("(?s)(.*/)?[._].*"))
                                : pattern.matches(file.path)))
                .sorted(Comparator.comparing(Listed::path))
                .toList();
    }
    /** How results name one of its files. */
    String nameOf(Listed file) {
        return root.isEmpty() ? "@" + stage + "/" + file.path : file.name;
    }
}

package dev.loadproof.files;

import static java.util.Objects.requireNonNull;

import dev.loadproof.config.LoadproofException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystems;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** Finds the files in a folder, or those that a glob matches. It passes over nothing but known bookkeeping. */
final class FileSearch {
    static final Pattern GLOB = Pattern.compile("[*?\\[{]");

    /** What Hadoop's family hides in a folder. A partition's name may start with an underscore. */
    private static final Pattern HIDDEN = Pattern.compile("(?s)[.].*|_[^=]*");

    /** What even a glob passes over. */
    private static final Pattern BOOKKEEPING = Pattern.compile(
            "(?s)_SUCCESS|_temporary|_(common_|spark_)?metadata|_(started|committed)_.*|__MACOSX|.*_\\$folder\\$");

    private static final Pattern SIDECAR = Pattern.compile(
            "(?is)(readme|licen[cs]e)([.](md|txt|rst))?|(.*[.])?manifest|thumbs[.]db|desktop[.]ini|(md5|sha\\d+)sums|.*[.](crc|md5|sha\\d+)");

    /** A marker if it is empty. */
    private static final Pattern FLAG = Pattern.compile("(?is)[^.]*|.*[.](done|ok|ready|success)");

    private FileSearch() {}

    static List<Path> filesAt(Path path) {
        if (Files.isRegularFile(path)) {
            return List.of(path);
        } else if (Files.isDirectory(path)) {
            return found(path, inFolder(path), true);
        }
        Path folder = path;
        while (!Files.isDirectory(folder)) {
            folder = requireNonNull(folder.getParent());
        }
        Path glob = FoundPath.below(folder, path).normalize();
        return GLOB.matcher(glob.toString()).find() ? matching(folder, glob) : List.of();
    }

    private static List<Path> inFolder(Path folder) {
        return walk(folder, Integer.MAX_VALUE, HIDDEN).stream()
                .filter(file -> !Files.isDirectory(file) && !isMarker(file))
                .toList();
    }

    private static boolean isMarker(Path file) {
        String name = String.valueOf(file.getFileName());
        return BOOKKEEPING.matcher(name).matches()
                || SIDECAR.matcher(name).matches()
                || (FLAG.matcher(name).matches()
                        && Files.isRegularFile(file)
                        && file.toFile().length() == 0);
    }

    private static List<Path> matching(Path folder, Path glob) {
        PathMatcher matcher;
        try {
            // Java's ** needs at least one folder before a slash; a shell's does not.
            matcher = FileSystems.getDefault()
                    .getPathMatcher("glob:" + glob.toString().replace("**/", "{**/,}"));
        } catch (PatternSyntaxException e) {
            throw LoadproofException.invalid(
                    folder.resolve(glob) + " is neither a file nor a valid glob: " + e.getDescription() + ".", e);
        }
        int depth = glob.toString().contains("**") ? Integer.MAX_VALUE : glob.getNameCount();
        Set<Path> files = new TreeSet<>();
        for (Path match : walk(folder, depth, BOOKKEEPING)) {
            if (match.getFileName().toString().startsWith(".") || !matcher.matches(FoundPath.below(folder, match))) {
                continue;
            }
            if (!Files.isDirectory(match)) {
                files.add(match);
            } else if (FoundPath.isPartition(match.getFileName()) || FileFormat.isKnownByName(match)) {
                // Spark writes orders.parquet as a folder of parts.
                files.addAll(inFolder(match));
            }
        }
        return found(folder, List.copyOf(files), false);
    }

    /** @param isWhole whether the folder was named, so that nobody chose its files */
    private static List<Path> found(Path folder, List<Path> files, boolean isWhole) {
        List<Path> found = new ArrayList<>();
        for (Path file : TableLogs.liveAmong(folder, files)) {
            if (!Files.isRegularFile(file)) {
                throw LoadproofException.invalid(
                        file + " is a broken link, or not a regular file. Repair or remove it.");
            }
            Path folders = FoundPath.below(folder, file).getParent();
            boolean isPartitioned = folders != null
                    && StreamSupport.stream(folders.spliterator(), false).anyMatch(FoundPath::isPartition);
            found.add(
                    isPartitioned || (isWhole && !FileFormat.isKnownByName(file))
                            ? FoundPath.marked(folder, file)
                            : file);
        }
        return found;
    }

    /** Files and folders, by name, except those with a skipped name and whatever lies in them. */
    private static List<Path> walk(Path folder, int depth, Pattern skipped) {
        try (Stream<Path> paths = Files.walk(folder, depth, FileVisitOption.FOLLOW_LINKS)) {
            return paths.skip(1)
                    .filter(path -> StreamSupport.stream(
                                    FoundPath.below(folder, path).spliterator(), false)
                            .noneMatch(name -> skipped.matcher(name.toString()).matches()))
                    .sorted()
                    .toList();
        } catch (IOException | UncheckedIOException e) {
            throw LoadproofException.invalid(
                    folder + " cannot be listed: " + e.getMessage() + ". Check its permissions and links.", e);
        }
    }
}

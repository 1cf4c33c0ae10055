package dev.loadproof.files;

import static java.util.Objects.requireNonNull;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.reference.FileReference;
import dev.loadproof.model.reference.FileRoots;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileSystems;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;

/** Turns paths, folders and globs into the files that they stand for. */
public final class FileSet {
    /** Stands in a load's files for records that came with the request. */
    public static final String RECORDS = "(records)";

    private static final Pattern GLOB = Pattern.compile("[*?\\[{]");

    private FileSet() {}

    /** The same files, each named by its absolute path. */
    public static FileReference resolve(FileReference reference, FileRoots roots) {
        return new FileReference(
                expand(reference, roots).stream().map(Path::toString).toList());
    }

    /** Like {@link #resolve}, but a missing file keeps its name: its load may be proved from staged rows. */
    public static FileReference resolveLoaded(FileReference reference, FileRoots roots) {
        Set<String> paths = new LinkedHashSet<>();
        for (String text : reference.paths()) {
            try {
                paths.addAll(
                        text.equals(RECORDS) || FileRoots.isRemote(text)
                                ? List.of(text)
                                : resolve(new FileReference(List.of(text)), roots)
                                        .paths());
            } catch (LoadproofException e) {
                if (e.category() != LoadproofException.Category.NOT_FOUND) {
                    throw e;
                }
                paths.add(FileRoots.pathOf(text).toString());
            }
        }
        return new FileReference(List.copyOf(paths));
    }

    /** Absolute paths, each once, in the order given and then by name. */
    public static List<Path> expand(FileReference reference, FileRoots roots) {
        Set<Path> files = new LinkedHashSet<>();
        for (String text : reference.paths()) {
            Path path = FileRoots.pathOf(text);
            roots.check(path);
            List<Path> found = filesAt(path);
            if (found.isEmpty()) {
                throw LoadproofException.notFound(text
                        + (Files.isDirectory(path)
                                ? " holds no CSV, JSON or Parquet file."
                                : GLOB.matcher(text).find() ? " matches no file." : " does not exist.")
                        + " Check the path; a table is written connection:schema.table.");
            }
            found.forEach(roots::check);
            files.addAll(found);
        }
        return List.copyOf(files);
    }

    private static List<Path> filesAt(Path path) {
        if (Files.isRegularFile(path)) {
            return List.of(path);
        }
        if (Files.isDirectory(path)) {
            return walk(path, Integer.MAX_VALUE, file -> FileFormat.isDataFile(path.relativize(file)));
        }
        Path base = path;
        while (!Files.isDirectory(base)) {
            base = requireNonNull(base.getParent());
        }
        Path folder = base;
        Path glob = folder.relativize(path);
        if (!GLOB.matcher(glob.toString()).find()) {
            return List.of();
        }
        try {
            // Java's ** needs at least one folder before a slash; a shell's does not.
            PathMatcher matcher = FileSystems.getDefault()
                    .getPathMatcher("glob:" + glob.toString().replace("**/", "{**/,}"));
            return walk(
                    folder,
                    glob.toString().contains("**") ? Integer.MAX_VALUE : glob.getNameCount(),
                    file -> !file.getFileName().toString().startsWith(".") && matcher.matches(folder.relativize(file)));
        } catch (PatternSyntaxException e) {
            throw LoadproofException.invalid(
                    path + " is neither a file nor a valid glob: " + e.getDescription() + ".", e);
        }
    }

    private static List<Path> walk(Path folder, int depth, Predicate<Path> wanted) {
        try (Stream<Path> paths = Files.walk(folder, depth, FileVisitOption.FOLLOW_LINKS)) {
            return paths.filter(Files::isRegularFile).filter(wanted).sorted().toList();
        } catch (IOException | UncheckedIOException e) {
            throw LoadproofException.invalid(
                    folder + " cannot be listed: " + e.getMessage() + ". Check its permissions and links.", e);
        }
    }

    /** SHA-256, in hex. */
    public static String checksum(Path file) {
        try (InputStream bytes = Files.newInputStream(file)) {
            return DigestUtils.sha256Hex(bytes);
        } catch (IOException e) {
            throw unreadable(file, e);
        }
    }

    static LoadproofException unreadable(Path file, IOException cause) {
        return cause instanceof NoSuchFileException
                ? LoadproofException.notFound(
                        file + " does not exist. Keep a file in place until its load has a verdict.")
                : LoadproofException.invalid(
                        file + " cannot be read (" + cause + "). Check the file and its permissions.", cause);
    }
}

package dev.loadproof.files;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.reference.FileReference;
import dev.loadproof.model.reference.FileRoots;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.codec.digest.DigestUtils;

/** Turns paths, folders and globs into the files that they stand for. */
public final class FileSet {
    /** Stands in a load's files for records that came with the request. */
    public static final String RECORDS = "(records)";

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
        Map<Path, Path> files = new LinkedHashMap<>();
        for (String text : reference.paths()) {
            Path path = FileRoots.pathOf(text);
            roots.check(path);
            List<Path> found = FileSearch.filesAt(path);
            if (found.isEmpty()) {
                throw LoadproofException.notFound(text
                        + (Files.isDirectory(path)
                                ? " holds no CSV, JSON or Parquet file."
                                : FileSearch.GLOB.matcher(text).find() ? " matches no file." : " does not exist.")
                        + " Check the path; a table is written connection:schema.table.");
            }
            found.forEach(roots::check);
            found.forEach(file -> files.putIfAbsent(file.toString().contains("/../") ? file : file.normalize(), file));
        }
        return List.copyOf(files.values());
    }

    /** SHA-256, in hex, and the file's partition if it has one. {@link Checksums} compares them. */
    public static String checksum(Path file) {
        // The digest asks for a kilobyte at a time.
        try (InputStream bytes = new BufferedInputStream(Files.newInputStream(file), 1 << 16)) {
            return DigestUtils.sha256Hex(bytes) + Checksums.suffixOf(file);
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

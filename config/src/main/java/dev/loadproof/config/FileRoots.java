package dev.loadproof.config;

import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The folders under which a request or an event may name files, whatever links or {@code ..} say. */
public final class FileRoots {
    /** For a command that reads the user's own files in the user's own process. */
    public static final FileRoots ANYWHERE = new FileRoots(null);

    private final @Nullable List<Path> roots;

    private FileRoots(@Nullable List<Path> roots) {
        this.roots = roots;
    }

    public static FileRoots of(List<String> folders) {
        return new FileRoots(folders.stream().map(FileRoots::pathOf).toList());
    }

    public static Path pathOf(String text) {
        if (text.matches("[A-Za-z][A-Za-z0-9+]+://.*")) {
            throw LoadproofException.invalid(text + " is a URL, and only local files can be read. Download it first.");
        }
        try {
            return Path.of(text).toAbsolutePath();
        } catch (InvalidPathException e) {
            throw LoadproofException.invalid("\"" + text + "\" is not a valid path: " + e.getReason() + ".", e);
        }
    }

    /** Refuses a path or glob that leads outside the roots, without telling whether anything is there. */
    public void check(Path path) {
        if (roots != null && roots.stream().noneMatch(root -> real(path).startsWith(real(root)))) {
            throw LoadproofException.forbidden(
                    path
                            + " is outside the folders that the services may read. Move it, or add its folder to load.roots in loadproof.yml.");
        }
    }

    /** Follows links as far as the path exists. */
    private static Path real(Path path) {
        try {
            return path.toRealPath();
        } catch (IOException e) {
            Path parent = path.getParent();
            return parent == null
                    ? path
                    : real(parent).resolve(path.getFileName()).normalize();
        }
    }
}

package dev.loadproof.model.reference;

import dev.loadproof.config.LoadproofException;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The folders under which a request or an event may name files, whatever links or {@code ..} say. */
public final class FileRoots {
    /** For a command that reads the user's own files in the user's own process. */
    public static final FileRoots ANYWHERE = new FileRoots(null, List.of());

    private final @Nullable List<Path> roots;
    private final List<String> prefixes;

    private FileRoots(@Nullable List<Path> roots, List<String> prefixes) {
        this.roots = roots;
        this.prefixes = prefixes;
    }
    /** Each is a folder, or the start of a URL or of a stage's path. */
    public static FileRoots of(List<String> places) {
        return new FileRoots(
                places.stream()
                        .filter(place -> !isRemote(place))
                        .map(FileRoots::pathOf)
                        .toList(),
                places.stream()
                        .filter(FileRoots::isRemote)
                        .map(prefix -> prefix.endsWith("/") ? prefix : prefix + "/")
                        .toList());
    }
    /** Whether only a warehouse can read the place: a URL, or a stage such as {@code @raw.landing/orders/}. */
    public static boolean isRemote(String place) {
        return place.matches("(?s)[A-Za-z][A-Za-z0-9+]+://.*|@.*");
    }
    /** As {@link #check(Path)}, for a place of either kind. */
    public void check(String place) {
        if (!isRemote(place)) {
            check(pathOf(place));
        } else if (roots != null && (place.contains("..") || prefixes.stream().noneMatch((place + "/")::startsWith))) {
            throw LoadproofException.forbidden(
                    place
                            + " is outside the places that the services may read. Add its start to load.roots in loadproof.yml.");
        }
    }

    public static Path pathOf(String text) {
        if (text.matches("(?s)[A-Za-z][A-Za-z0-9+]+://.*")) {
            throw LoadproofException.invalid(
                    text + " is a URL, and only Snowflake can load from one. Download it first.");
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

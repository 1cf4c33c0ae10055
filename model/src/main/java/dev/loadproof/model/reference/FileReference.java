package dev.loadproof.model.reference;

import java.io.File;
import java.util.List;

/** Paths, folders and globs whose files are read as one table. */
public record FileReference(List<String> paths) implements Reference {
    public FileReference {
        paths = List.copyOf(paths);
    }

    /** The name under which results show these files. */
    @Override
    public String toString() {
        List<String> names =
                paths.stream().map(path -> new File(path).getName()).toList();
        return names.size() <= 3
                ? String.join(", ", names)
                : names.get(0) + " and " + (names.size() - 1) + " more files";
    }
}

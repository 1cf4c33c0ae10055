package dev.loadproof.load.change;

import static java.util.stream.Collectors.toSet;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.files.Checksums;
import dev.loadproof.files.FileSet;
import dev.loadproof.model.reference.FileReference;
import dev.loadproof.model.reference.FileRoots;
import dev.loadproof.model.run.LoadRequest;
import dev.loadproof.warehouse.ledger.LedgerEntry;
import dev.loadproof.warehouse.ledger.LedgerEntry.LoadedFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/** Tells a retry of a committed load from another load under the same id. */
final class Repeats {
    private Repeats() {}

    /** A file counts by its bytes, and by its name once it is gone or where only the warehouse can read it. */
    static void requireSame(LedgerEntry first, LoadRequest request, LoadOptions options) {
        if (first.mode() != options.mode() || !hasSameFiles(first.files(), request.files(), options.records())) {
            throw LoadproofException.invalid(
                    "The load id " + first.loadId() + " belongs to the "
                            + Names.fold(first.mode().name()).replace('_', ' ') + " of "
                            + new FileReference(
                                    first.files().stream().map(LoadedFile::path).toList()) + " that was committed at "
                            + first.committedAt()
                            + ", and this request has other files, other contents or another mode. Give each load an id of its own.");
        }
    }

    private static boolean hasSameFiles(List<LoadedFile> loaded, List<String> places, @Nullable String records) {
        Set<String> had = loaded.stream().map(LoadedFile::checksum).collect(toSet());
        if (records != null) {
            return had.equals(Set.of(DigestUtils.sha256Hex(records)));
        }
        Set<String> given = new HashSet<>();
        for (String place : places) {
            if (isReadable(place)) {
                given.add(FileSet.checksum(Path.of(place)));
            } else if (loaded.stream()
                    .noneMatch(file -> file.path().startsWith(place.replaceFirst("[*?\\[{].*", "")))) {
                return false;
            }
        }
        Checksums now = new Checksums(given);
        return given.stream().allMatch(new Checksums(had)::contains)
                && loaded.stream().allMatch(file -> now.contains(file.checksum()) || !isReadable(file.path()));
    }

    private static boolean isReadable(String place) {
        return !FileRoots.isRemote(place) && Files.isRegularFile(Path.of(place));
    }
}

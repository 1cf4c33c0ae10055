package dev.loadproof.configuration;

import dev.loadproof.config.Setting;
import dev.loadproof.model.reference.Database;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a configuration came from, so that it can be read again.
 *
 * @param moreConnections those of the command line
 * @param settings what the file said when it was read
 */
public record ConfigFile(Path path, List<Database> moreConnections, Setting settings) {
    /** As sha256sum prints it; null if there is no such file. */
    @Nullable
    String checksum() {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(Files.readAllBytes(path)));
        } catch (IOException | NoSuchAlgorithmException e) {
            return null;
        }
    }

    @Override
    public String toString() {
        return path.toString();
    }
}

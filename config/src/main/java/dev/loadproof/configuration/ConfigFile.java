package dev.loadproof.configuration;

import dev.loadproof.config.Setting;
import dev.loadproof.model.reference.Database;
import java.nio.file.Path;
import java.util.List;

/**
 * Where a configuration came from, so that it can be read again.
 *
 * @param moreConnections those of the command line
 * @param settings what the file said when it was read
 */
public record ConfigFile(Path path, List<Database> moreConnections, Setting settings) {
    @Override
    public String toString() {
        return path.toString();
    }
}

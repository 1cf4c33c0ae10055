package dev.loadproof.files;

import static java.util.stream.Collectors.toSet;

import dev.loadproof.config.Json;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * Some files, known by their content. Equal bytes in another partition are other rows. A file that was read without its
 * partition, as one named by itself is, could be that of any.
 */
public final class Checksums {
    private static final String PARTITION = "@";

    private final Set<String> whole;
    private final Set<String> ofBytes;

    public Checksums(Set<String> checksums) {
        whole = checksums;
        ofBytes = checksums.stream().map(Checksums::withoutPartition).collect(toSet());
    }

    public boolean contains(String checksum) {
        return whole.contains(checksum) || whole.contains(withoutPartition(checksum)) || ofBytes.contains(checksum);
    }

    private static String withoutPartition(String checksum) {
        return checksum.replaceFirst("(?<=^\\p{XDigit}{64})" + PARTITION + ".*", "");
    }

    /** What follows the checksum of the file's bytes. */
    static String suffixOf(Path file) {
        Map<String, @Nullable String> partition = FoundPath.partitionOf(file);
        return partition.isEmpty()
                ? ""
                : PARTITION + DigestUtils.sha256Hex(Json.write(partition)).substring(0, 16);
    }
}

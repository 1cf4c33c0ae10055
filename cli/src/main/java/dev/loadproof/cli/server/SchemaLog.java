package dev.loadproof.cli.server;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.report.result.Documents;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import tools.jackson.core.JacksonException;

/** The embedded registry's content, kept beside the broker's data because its records refer to these ids. */
final class SchemaLog {

    /** One version of one subject. Equal schemas share an id across subjects. */
    record Version(String subject, int version, int id, String schema) {}

    private final Path file;
    private final List<Version> versions = new ArrayList<>();

    SchemaLog(Path file) {
        this.file = file;
        if (Files.exists(file)) {
            try {
                versions.addAll(List.of(Documents.JSON.readValue(file, Version[].class)));
            } catch (JacksonException e) {
                throw LoadproofException.invalid(
                        file
                                + " is damaged, and the stored events cannot be read without it. Restore it, or start with a new --data-dir.",
                        e);
            }
        }
    }

    synchronized List<Version> all() {
        return List.copyOf(versions);
    }

    /** Oldest first. */
    synchronized List<Version> of(String subject) {
        return versions.stream()
                .filter(version -> version.subject.equals(subject))
                .toList();
    }

    static boolean holds(Version version, Schema schema) {
        return version.schema.equals(schema.toString());
    }

    synchronized Version add(String subject, Schema schema) {
        int id = versions.stream()
                .filter(version -> holds(version, schema))
                .mapToInt(Version::id)
                .findFirst()
                .orElseGet(() -> versions.stream().mapToInt(Version::id).max().orElse(0) + 1);
        Version added = new Version(subject, of(subject).size() + 1, id, schema.toString());
        Path draft = file.resolveSibling(file.getFileName() + ".new");
        try {
            Files.write(
                    draft,
                    Documents.JSON.writeValueAsBytes(
                            Stream.concat(versions.stream(), Stream.of(added)).toList()),
                    StandardOpenOption.CREATE,
                    StandardOpenOption.TRUNCATE_EXISTING,
                    StandardOpenOption.SYNC);
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw LoadproofException.unavailable(file + " cannot be written: " + e + ". Free some space.", e);
        }
        versions.add(added);
        return added;
    }
}

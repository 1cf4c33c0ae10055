package dev.loadproof.cli.dbt;

import dev.loadproof.config.LoadproofException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.json.JsonMapper;

/** One of dbt's JSON files, in the version that dbt 1.8 to 1.11 write. */
enum Artifact {
    MANIFEST("manifest.json", "manifest/v12"),
    RUN_RESULTS("run_results.json", "run-results/v6");

    private static final JsonMapper JSON = JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();

    private record Head(@Nullable Metadata metadata) {}

    private record Metadata(@Nullable String dbtSchemaVersion) {}

    private final String fileName;
    private final String version;

    Artifact(String fileName, String version) {
        this.fileName = fileName;
        this.version = version;
    }

    /** Keeps only the members that the type has, since a manifest can be hundreds of megabytes. */
    <T> T read(Path folder, Class<T> type, String ifMissing) {
        Path file = folder.endsWith(fileName) ? folder : folder.resolve(fileName);
        if (!Files.isRegularFile(file)) {
            throw LoadproofException.notFound(file + " does not exist. " + ifMissing);
        }
        try {
            requireKnownVersion(file);
            return JSON.readValue(file, type);
        } catch (JacksonException e) {
            throw LoadproofException.invalid(
                    file + " cannot be read as dbt's " + fileName
                            + ": it is cut short or has been changed. Let dbt finish writing it, or fetch it again.",
                    e);
        }
    }

    private void requireKnownVersion(Path file) {
        String found = Optional.ofNullable(JSON.readValue(file, Head.class))
                .map(Head::metadata)
                .map(Metadata::dbtSchemaVersion)
                .orElse("")
                .replaceAll("^.*/dbt/|\\.json$", "");
        if (!found.equals(version)) {
            throw LoadproofException.invalid(file
                    + (found.isEmpty() ? " names no schema version" : " has the schema version " + found)
                    + ", and Loadproof knows " + version + ", which dbt 1.8 to 1.11 write. Make it with one of those.");
        }
    }
}

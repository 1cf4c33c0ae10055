package dev.loadproof.cli.server;

import dev.loadproof.platform.http.Bodies;
import dev.loadproof.report.result.Documents;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.avro.SchemaCompatibility;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.core.JacksonException;

/** The part of Confluent's schema registry API that producers and consumers use: Avro only, backward compatible. */
@RestController
@RequestMapping("/registry")
public final class EmbeddedRegistry {

    /** An error in the registry's own format, whose code starts with the HTTP status. */
    static final class Refusal extends RuntimeException {
        private static final long serialVersionUID = 1L;

        private final int code;

        Refusal(int code, String message) {
            super(message);
            this.code = code;
        }
    }

    private final SchemaLog log;

    public EmbeddedRegistry(Path file) {
        this.log = new SchemaLog(file);
    }

    @GetMapping("/subjects")
    List<String> subjects() {
        return log.all().stream()
                .map(SchemaLog.Version::subject)
                .distinct()
                .sorted()
                .toList();
    }

    @GetMapping("/subjects/{subject}/versions")
    List<Integer> versions(@PathVariable String subject) {
        return existing(subject).stream().map(SchemaLog.Version::version).toList();
    }

    @GetMapping("/subjects/{subject}/versions/{version}")
    SchemaLog.Version version(@PathVariable String subject, @PathVariable String version) {
        List<SchemaLog.Version> versions = existing(subject);
        String wanted = version.equals("latest") || version.equals("-1") ? String.valueOf(versions.size()) : version;
        return versions.stream()
                .filter(known -> String.valueOf(known.version()).equals(wanted))
                .findFirst()
                .orElseThrow(() -> new Refusal(40402, "Version " + version + " not found."));
    }

    @GetMapping("/schemas/ids/{id}")
    Map<String, String> schema(@PathVariable int id) {
        return log.all().stream()
                .filter(version -> version.id() == id)
                .findFirst()
                .map(version -> Map.of("schema", version.schema()))
                .orElseThrow(() -> new Refusal(40403, "Schema " + id + " not found."));
    }

    /** No schema here has a GUID, and a plain 404 would be taken for a proxy's, and retried. */
    @GetMapping("/schemas/guids/{guid}")
    @ResponseStatus(HttpStatus.NOT_FOUND)
    Map<String, ?> byGuid(@PathVariable String guid) {
        return Map.of("error_code", 40403, "message", "Schema " + guid + " not found");
    }

    @PostMapping("/subjects/{subject}")
    SchemaLog.Version lookUp(@PathVariable String subject, InputStream body) throws IOException {
        return find(existing(subject), schemaIn(body)).orElseThrow(() -> new Refusal(40403, "Schema not found."));
    }

    @PostMapping("/subjects/{subject}/versions")
    synchronized SchemaLog.Version register(@PathVariable String subject, InputStream body) throws IOException {
        Schema schema = schemaIn(body);
        List<SchemaLog.Version> versions = log.of(subject);
        return find(versions, schema).orElseGet(() -> {
            if (!versions.isEmpty() && !canRead(schema, versions.get(versions.size() - 1))) {
                throw new Refusal(
                        409,
                        "The schema cannot read what the latest version of " + subject
                                + " wrote. Give new fields a default, and keep names and types.");
            }
            return log.add(subject, schema);
        });
    }

    @PostMapping("/compatibility/subjects/{subject}/versions/{version}")
    Map<String, Boolean> compatibility(@PathVariable String subject, @PathVariable String version, InputStream body)
            throws IOException {
        return Map.of("is_compatible", canRead(schemaIn(body), version(subject, version)));
    }

    @GetMapping({"/config", "/config/{subject}"})
    Map<String, String> compatibilityLevel() {
        return Map.of("compatibilityLevel", "BACKWARD");
    }

    @RequestMapping("/**")
    ResponseEntity<Map<String, Object>> anythingElse() {
        return refuse(new Refusal(404, "The embedded registry does not have this route."));
    }

    @ExceptionHandler
    ResponseEntity<Map<String, Object>> refuse(Refusal refusal) {
        return ResponseEntity.status(refusal.code < 1000 ? refusal.code : refusal.code / 100)
                .body(Map.of("error_code", refusal.code, "message", String.valueOf(refusal.getMessage())));
    }

    private List<SchemaLog.Version> existing(String subject) {
        List<SchemaLog.Version> versions = log.of(subject);
        if (versions.isEmpty()) {
            throw new Refusal(40401, "Subject '" + subject + "' not found.");
        }
        return versions;
    }

    private static Optional<SchemaLog.Version> find(List<SchemaLog.Version> versions, Schema schema) {
        return versions.stream()
                .filter(version -> SchemaLog.holds(version, schema))
                .findFirst();
    }

    private static boolean canRead(Schema reader, SchemaLog.Version written) {
        return SchemaCompatibility.checkReaderWriterCompatibility(reader, new Schema.Parser().parse(written.schema()))
                        .getType()
                == SchemaCompatibility.SchemaCompatibilityType.COMPATIBLE;
    }

    private static Schema schemaIn(InputStream body) throws IOException {
        try {
            return new Schema.Parser()
                    .parse(Documents.JSON
                            .readTree(Bodies.text(body))
                            .path("schema")
                            .asString());
        } catch (JacksonException | AvroRuntimeException | NullPointerException e) {
            // The parser reports a reference to an undefined name as a null pointer.
            throw new Refusal(42201, "The body holds no valid Avro schema: " + e.getMessage());
        }
    }
}

package dev.loadproof.schemas.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.URLEncoder;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.avro.Schema;

/** The calls of Confluent's schema registry API that a serde needs, with their answers cached. */
final class RegistryClient {
    private final RegistryHttp registry;
    private final Map<String, Schema> schemasByPath = new ConcurrentHashMap<>();
    private final Map<Map.Entry<String, Schema>, Integer> idsBySubject = new ConcurrentHashMap<>();

    private RegistryClient(RegistryHttp registry) {
        this.registry = registry;
    }

    static RegistryClient configuredBy(Map<String, ?> settings) {
        return new RegistryClient(new RegistryHttp(settings));
    }

    int register(String subject, Schema schema) {
        return idsBySubject.computeIfAbsent(
                Map.entry(subject, schema), unknown -> idOf(subject, "/versions", SchemaText.of(schema)));
    }

    /** A registry tells the spellings of a schema apart, and an operator may have registered any of them. */
    int lookUp(String subject, Schema schema) {
        return idsBySubject.computeIfAbsent(Map.entry(subject, schema), unknown -> {
            for (String text : SchemaText.spellingsOf(schema)) {
                try {
                    return idOf(subject, "", text);
                } catch (RegistryException e) {
                    if (!e.isUnknownSchema() && !e.isUnknownSubject()) {
                        throw e;
                    }
                }
            }
            throw new RegistryException(
                    "The registry lacks this version's schema under the subject " + subject
                            + ", and auto.register.schemas is false. Register the files that loadproof schemas writes.",
                    0,
                    null);
        });
    }

    /** The subject tells a registry that has several contexts which one the id belongs to. */
    Schema fetch(int id, String subject) {
        return fetch("/schemas/ids/" + id + "?subject=" + escaped(subject));
    }

    Schema fetch(UUID guid) {
        return fetch("/schemas/guids/" + guid);
    }

    private Schema fetch(String path) {
        return schemasByPath.computeIfAbsent(
                path, unknown -> parse(path, new Schema.Parser().setValidateDefaults(false), new HashSet<>()));
    }

    /** The schemas that it refers to come first, each once. */
    private Schema parse(String path, Schema.Parser parser, Set<String> parsed) {
        JsonNode found = registry.call(path, null);
        for (JsonNode reference : found.path("references")) {
            String version = "/subjects/" + escaped(reference.path("subject").asText()) + "/versions/"
                    + reference.path("version").asInt();
            if (parsed.add(version)) {
                parse(version, parser, parsed);
            }
        }
        return parser.parse(found.path("schema").asText());
    }

    private int idOf(String subject, String route, String schema) {
        return registry.call(
                        "/subjects/" + escaped(subject) + route,
                        RegistryHttp.JSON
                                .createObjectNode()
                                .put("schema", schema)
                                .toString())
                .path("id")
                .asInt();
    }

    private static String escaped(String subject) {
        return URLEncoder.encode(subject, UTF_8);
    }
}

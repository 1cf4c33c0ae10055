package dev.loadproof.configuration;

import dev.loadproof.config.Setting;
import dev.loadproof.model.reference.Database;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where OpenLineage events come from beside HTTP, and where verdicts go back to.
 *
 * @param namespaces each connection's lineage-namespaces, by its name
 */
public record LineageSettings(List<String> topics, Optional<ReportTo> reportTo, Map<String, List<String>> namespaces) {
    /** A server that takes OpenLineage events, such as Marquez. */
    public record ReportTo(URI url, @Nullable String authorization) implements ReceiverSettings {
        /** The same whatever the URL, so that waiting events follow a corrected one. */
        public static final String ID = "lineage";

        private static ReportTo read(Setting reportTo) {
            Setting key = reportTo.allowOnly("url", "api-key").section("api-key");
            if (!key.isNull() && !key.text().strip().matches("[!-~]*")) {
                throw key.mustBe("a key without spaces");
            }
            URI url = HttpSettings.urlIn(reportTo.required("url"));
            String path = url.getRawPath().replaceFirst("/+$", "");
            return new ReportTo(
                    path.endsWith("/lineage") ? url : url.resolve(path + "/api/v1/lineage"),
                    key.isNull() || key.text().isBlank()
                            ? HttpSettings.basicLoginIn(url).orElse(null)
                            : "Bearer " + key.text().strip());
        }

        @Override
        public String id() {
            return ID;
        }

        @Override
        public String toString() {
            return "receiver of lineage.report-to";
        }
    }

    static LineageSettings read(Setting lineage, Setting connections) {
        lineage.allowOnly("topics", "report-to");
        for (Setting topic : lineage.section("topics").items()) {
            if (!topic.text().matches("[A-Za-z0-9._-]{1,249}")) {
                throw topic.mustBe("names of Kafka topics, made of letters, digits, dots, _ and -");
            }
        }
        Map<String, List<String>> namespaces = new HashMap<>();
        connections
                .members()
                .forEach((name, connection) -> namespaces.put(
                        name, connection.section(Database.LINEAGE_NAMESPACES).texts()));
        return new LineageSettings(
                lineage.section("topics").texts(), lineage.find("report-to").map(ReportTo::read), namespaces);
    }

    /** Those that the file gives the connection, beside the ones that follow from its URL. */
    public List<String> namespacesOf(String connection) {
        return namespaces.getOrDefault(connection, List.of());
    }
}

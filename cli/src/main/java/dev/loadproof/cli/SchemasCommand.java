package dev.loadproof.cli;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.report.export.Terminal;
import dev.loadproof.schemas.Topic;
import dev.loadproof.schemas.wire.SchemaText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "schemas",
        description =
                "Write the schema of each topic to a file named after its subject, for a registry in which the services may not register them.")
final class SchemasCommand implements Runnable {
    @Parameters(index = "0", paramLabel = "DIR", description = "The folder for the files. It is created if absent.")
    private Path folder;

    @Mixin
    private Output output;

    @Mixin
    private ConfigOptions config;

    @Override
    public void run() {
        String prefix = config.read().kafka().topicPrefix();
        Map<String, String> files = new TreeMap<>();
        try {
            Files.createDirectories(folder);
            for (Topic topic : Topic.values()) {
                String subject = topic.nameUnder(prefix) + "-value";
                files.put(
                        subject,
                        Files.writeString(folder.resolve(subject + ".avsc"), SchemaText.of(topic.schema()))
                                .toString());
            }
        } catch (IOException e) {
            throw LoadproofException.invalid(
                    "The schemas cannot be written to " + folder + " (" + e + "). Name another folder.", e);
        }
        output.print(
                Map.of("subjects", files), out -> files.values().forEach(file -> out.println(Terminal.visible(file))));
    }
}

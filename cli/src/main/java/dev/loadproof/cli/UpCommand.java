package dev.loadproof.cli;

import dev.loadproof.cli.server.AllInOne;
import dev.loadproof.platform.kafka.Cluster;
import dev.loadproof.report.ReportApplication;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "up",
        description =
                "Run all four services on one port, with an embedded Kafka broker and schema registry unless loadproof.yml names your own.")
final class UpCommand implements Callable<Integer> {
    @Option(names = "--port", paramLabel = "PORT", description = "The HTTP port (default: 8080; 0 takes a free one).")
    private int port = ReportApplication.DEFAULT_PORT;

    @Option(
            names = "--kafka-port",
            paramLabel = "PORT",
            description = "The embedded broker's port (default: 9092; 0 takes a free one).")
    private int kafkaPort = 9092;

    @Option(
            names = "--data-dir",
            paramLabel = "DIR",
            description = "Where events, schemas and results are kept (default: .loadproof).")
    private Path dataFolder = Path.of(ReportApplication.DEFAULT_DATA_FOLDER);

    @Mixin
    private Output output;

    @Mixin
    private ConfigOptions config;

    @Override
    public Integer call() throws InterruptedException {
        AllInOne server = AllInOne.start(config.read(), dataFolder, port, kafkaPort);
        Shutdown.closes(server);
        server.awaitReady();
        Cluster cluster = server.cluster();
        output.print(
                Map.of("url", server.url(), "kafka", cluster.bootstrapServers(), "registry", cluster.registryUrl()),
                out -> out.println("Loadproof is ready at " + server.url() + " (Kafka " + cluster.bootstrapServers()
                        + ", registry " + cluster.registryUrl() + "). Ctrl-C stops it."));
        return Shutdown.forever();
    }
}

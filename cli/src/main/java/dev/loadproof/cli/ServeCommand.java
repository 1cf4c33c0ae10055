package dev.loadproof.cli;

import static java.util.Objects.requireNonNullElse;

import dev.loadproof.config.Names;
import dev.loadproof.configuration.Config;
import dev.loadproof.diff.DiffApplication;
import dev.loadproof.fingerprint.FingerprintApplication;
import dev.loadproof.load.LoadApplication;
import dev.loadproof.platform.Services;
import dev.loadproof.platform.kafka.Cluster;
import dev.loadproof.report.ReportApplication;
import dev.loadproof.report.store.Store;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "serve",
        description = "Run one service against the Kafka cluster and schema registry that loadproof.yml names.")
final class ServeCommand implements Callable<Integer> {
    enum Service {
        LOAD(LoadApplication.class, LoadApplication.DEFAULT_PORT),
        FINGERPRINT(FingerprintApplication.class, FingerprintApplication.DEFAULT_PORT),
        DIFF(DiffApplication.class, DiffApplication.DEFAULT_PORT),
        REPORT(ReportApplication.class, ReportApplication.DEFAULT_PORT);

        private final Class<?> application;
        private final int defaultPort;

        Service(Class<?> application, int defaultPort) {
            this.application = application;
            this.defaultPort = defaultPort;
        }
    }

    @Parameters(index = "0", paramLabel = "SERVICE", description = "load, fingerprint, diff or report.")
    private Service service;

    @Option(
            names = "--port",
            paramLabel = "PORT",
            description = "The HTTP port (default: report 8080, load 8081, fingerprint 8082, diff 8083).")
    private @Nullable Integer port;

    @Option(
            names = "--data-dir",
            paramLabel = "DIR",
            description = "Where the report service keeps its store, unless store.url is set (default: .loadproof).")
    private Path dataFolder = Path.of(ReportApplication.DEFAULT_DATA_FOLDER);

    @Mixin
    private Output output;

    @Mixin
    private ConfigOptions options;

    @Override
    public Integer call() throws InterruptedException {
        Config config = options.read();
        Cluster cluster = Cluster.configuredIn(config);
        List<Object> beans = service == Service.REPORT ? List.of(Store.open(config, dataFolder)) : List.of();
        Services services = Services.start(
                List.of(service.application), config, cluster, requireNonNullElse(port, service.defaultPort), beans);
        Shutdown.closes(services);
        services.awaitReady();
        String name = Names.fold(service.name());
        output.print(
                Map.of("service", name, "port", services.port()),
                out -> out.println("The " + name + " service is ready on port " + services.port() + "."));
        return Shutdown.forever();
    }
}

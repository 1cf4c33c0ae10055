package dev.loadproof.cli;

import static java.util.Objects.requireNonNullElse;

import dev.loadproof.cli.client.Api;
import dev.loadproof.cli.client.Client;
import dev.loadproof.cli.client.DirectClient;
import dev.loadproof.cli.client.LoadRuns;
import dev.loadproof.cli.client.RemoteClient;
import dev.loadproof.cli.client.UpClient;
import dev.loadproof.config.Setting;
import dev.loadproof.configuration.Config;
import dev.loadproof.report.ReportApplication;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Whether a command goes through running services, and where they are. */
final class ServerOptions {
    private static final String LOCAL = "http://127.0.0.1:" + ReportApplication.DEFAULT_PORT;

    /** Also for commands that only ask a server, so that a script can pass the same flags to all. */
    @Mixin
    private ConfigOptions config;

    @Option(
            names = "--server",
            paramLabel = "URL",
            description =
                    "Go through the services at this address (or set LOADPROOF_SERVER). LOADPROOF_TOKEN holds the token, if they need one.")
    private @Nullable String server = System.getenv("LOADPROOF_SERVER");

    @Option(
            names = "--load-server",
            paramLabel = "URL",
            description = "The load service's address, where it has one of its own (or set LOADPROOF_LOAD_SERVER).")
    private @Nullable String loadServer = Optional.ofNullable(System.getenv("LOADPROOF_LOAD_SERVER"))
            .filter(url -> !url.isBlank())
            .orElse(null);

    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            description = "Stop waiting for the services after this long, as in 30s or 15m (default: never).")
    private @Nullable String timeout;

    /** The services if an address was given, else this process. */
    Client client() {
        return isGiven() ? remote() : new DirectClient(config.read());
    }

    Config config() {
        return config.read();
    }

    boolean isGiven() {
        return (server != null && !server.isBlank()) || loadServer != null;
    }

    RemoteClient remote() {

        Duration patience = timeout == null
                ? null
                : Setting.of("The command line", "--timeout", timeout).duration();
        return new RemoteClient(at(null), at(loadServer), patience);
    }

    UpClient up() {
        return new UpClient(at(null));
    }

    /** For the id of a run, or that of a load. */
    String runIdFor(String id) {
        return new LoadRuns(at(null), at(loadServer)).runIdFor(id);
    }

    private Api at(@Nullable String ownAddress) {
        return new Api(
                requireNonNullElse(ownAddress, server == null || server.isBlank() ? LOCAL : server),
                System.getenv("LOADPROOF_TOKEN"));
    }
}

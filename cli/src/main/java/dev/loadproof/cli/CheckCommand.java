package dev.loadproof.cli;

import dev.loadproof.cli.client.Checks;
import dev.loadproof.configuration.Config;
import dev.loadproof.report.export.Terminal;
import dev.loadproof.warehouse.Warehouses;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
        name = "check",
        description =
                "Test the configuration and each connection. On Snowflake, also test what Loadproof assumes of it. With --server, loadproof up tests its own. Changes nothing.")
final class CheckCommand implements Callable<Integer> {
    @Spec
    private CommandSpec command;

    @Mixin
    private Output output;

    @Mixin
    private ServerOptions server;

    @Override
    public Integer call() {
        Checks found = command.commandLine().getParseResult().hasMatchedOption("--server")
                ? server.up().checks()
                : here();
        output.print(
                found,
                out -> Terminal.printTable(
                        found.checks().stream()
                                .map(check -> List.of(check.ok() ? "ok" : "FAILED", check.name(), check.detail()))
                                .toList(),
                        Set.of(),
                        out));
        return found.checks().stream().allMatch(Checks.Check::ok) ? ExitStatus.MATCH : ExitStatus.NO_PROOF;
    }

    /** An address in the environment is meant for other commands, so it is used only for a file that the server may hold. */
    private Checks here() {
        Config config = server.config();
        try (Warehouses warehouses = Warehouses.forReading(config.connections())) {
            Checks found = Checks.of(config, warehouses);
            return server.isGiven() && found.missedAFile(config) ? server.up().checks() : found;
        }
    }
}

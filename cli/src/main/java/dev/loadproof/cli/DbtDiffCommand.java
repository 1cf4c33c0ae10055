package dev.loadproof.cli;

import static java.util.Objects.requireNonNullElse;

import dev.loadproof.cli.client.DirectClient;
import dev.loadproof.cli.dbt.Invocation;
import dev.loadproof.cli.dbt.Manifest;
import dev.loadproof.cli.dbt.Node;
import dev.loadproof.config.Setting;
import dev.loadproof.configuration.Config;
import dev.loadproof.fingerprint.plan.BuildPlanner;
import dev.loadproof.model.option.TableOptions;
import dev.loadproof.model.reference.Wildcard;
import dev.loadproof.report.export.NameList;
import dev.loadproof.report.result.Run;
import dev.loadproof.schemas.Verdict;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "diff",
        description = "Compare each model just built with its table in production. Needs no server and no pair.",
        footer = {
            "",
            "Example:",
            "  loadproof dbt diff --on wh --state production --format markdown --allow-differences"
        })
final class DbtDiffCommand implements Callable<Integer> {
    @Mixin
    private DbtCommand.Project project;

    @Option(
            names = "--state",
            required = true,
            paramLabel = "DIR",
            description = "The folder with production's manifest.json.")
    private Path state = Path.of("");

    @Option(
            names = "--state-on",
            paramLabel = "CONNECTION",
            description = "The connection to production (default: that of --on).")
    private @Nullable String stateConnection;

    @Option(
            names = "--allow-differences",
            description = "Count the verdict MISMATCH as a pass. What has no proof either way still fails.")
    private boolean allowDifferences;

    @Mixin
    private CompareFlags flags;

    @Mixin
    private ExitStatus exitStatus;

    @Mixin
    private Output output;

    @Mixin
    private ConfigOptions configOptions;

    @Override
    public Integer call() {
        Invocation invocation = project.lastInvocation();
        Manifest production = Manifest.ofProduction(state);
        Config config = configOptions.read();
        String targetOn = config.connection(project.connection).name();
        String sourceOn =
                config.connection(requireNonNullElse(stateConnection, targetOn)).name();
        Setting request = Setting.ofRequest(flags.request().members());
        List<Wildcard> excluded = request.section("exclude-tables").texts().stream()
                .map(Wildcard::new)
                .toList();

        List<BuildPlanner.Built> tables = new ArrayList<>();
        List<Node> added = new ArrayList<>();
        for (Invocation.Build build : invocation.builds()) {
            Node model = build.model();
            if (excluded.stream()
                    .anyMatch(pattern -> pattern.matches(model.name()) || pattern.matches(model.alias()))) {
                continue;
            }
            Optional<Node> before = production.counterpartOf(model);
            if (before.isEmpty() && build.succeeded()) {
                added.add(model);
            } else {
                tables.add(new BuildPlanner.Built(
                        before.orElse(model).tableOn(sourceOn),
                        model.tableOn(targetOn),
                        model.options(),
                        Stream.concat(
                                        invocation.manifest().keysOf(model).stream(),
                                        before.stream().flatMap(old -> production.keysOf(old).stream()))
                                .distinct()
                                .toList(),
                        build.succeeded()
                                ? null
                                : "dbt did not build " + model.name() + ": its status is \"" + build.status()
                                        + "\". See dbt's log."));
            }
        }
        Run run;
        try (ProgressBar progress = output.progressBar()) {
            run = new DirectClient(config).compare(tables, TableOptions.read(request, "exclude-tables"), progress);
        }
        output.print(
                run,
                List.of(
                        namesOf("newModels", "New models", added),
                        namesOf(
                                "removedModels",
                                "Removed models",
                                production.modelsAbsentFrom(invocation.manifest()))));
        return run.listedResults().stream()
                .filter(result -> !(allowDifferences && result.is(Verdict.MISMATCH)))
                .mapToInt(exitStatus::of)
                .max()
                .orElse(ExitStatus.MATCH);
    }

    private static NameList namesOf(String member, String heading, List<Node> models) {
        return new NameList(
                member, heading, models.stream().map(Node::name).sorted().toList());
    }
}

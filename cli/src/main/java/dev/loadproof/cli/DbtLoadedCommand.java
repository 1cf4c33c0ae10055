package dev.loadproof.cli;

import dev.loadproof.cli.client.Announcements;
import dev.loadproof.cli.client.RemoteClient;
import dev.loadproof.cli.dbt.Invocation;
import dev.loadproof.report.export.NameList;
import dev.loadproof.report.result.Run;
import dev.loadproof.warehouse.Catalog;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "loaded",
        description =
                "Announce to the services each model just built that a pair covers (default server: http://127.0.0.1:8080).",
        footer = {"", "Example:", "  dbt build && loadproof dbt loaded --on wh --wait"})
final class DbtLoadedCommand implements Callable<Integer> {
    private static final int TABLES_PER_REQUEST = 1000;

    @Mixin
    private DbtCommand.Project project;

    @Option(names = "--batch", paramLabel = "ID", description = "The batch that the models belong to.")
    private @Nullable String batchId;

    @Option(names = "--wait", description = "Wait for the verdicts, print them, and exit by them.")
    private boolean waits;

    @Mixin
    private ExitStatus exitStatus;

    @Mixin
    private Output output;

    @Mixin
    private ServerOptions server;

    @Override
    public Integer call() {
        Invocation invocation = project.lastInvocation();
        RemoteClient client = server.remote();
        // Under the invocation's id, so that running this again changes nothing.
        Announcements sent = announce(
                client,
                invocation,
                Invocation.Build::wrote,
                new Request().with("loadId", invocation.id()).with("batchId", batchId));
        List<String> notBuilt = announce(
                        client, invocation, build -> !build.succeeded(), new Request().with("dryRun", true))
                .announced()
                .stream()
                .map(Announcements.Load::table)
                .toList();
        List<NameList> lists = List.of(
                new NameList("uncovered", "No pair covers", sent.uncovered()),
                new NameList("notBuilt", "dbt failed to build, or skipped", notBuilt));
        if (sent.announced().isEmpty()) {
            output.printError("dbt built no model that a pair covers, so nothing is checked."
                    + (sent.uncovered().isEmpty() ? "" : " Add a pair for them to the server's loadproof.yml."));
        }
        if (!waits) {
            output.print(
                    Map.of("announced", sent.announced(), "uncovered", sent.uncovered(), "notBuilt", notBuilt), out -> {
                        sent.announced().forEach(load -> out.println(LoadedCommand.lineOf(load)));
                        lists.forEach(list -> list.asText().ifPresent(out::println));
                    });
            return ExitStatus.MATCH;
        }
        Run run = client.awaitAll(invocation.id(), "what dbt built", sent);
        output.print(run, lists);
        return notBuilt.isEmpty() ? exitStatus.of(run) : ExitStatus.NO_PROOF;
    }

    private Announcements announce(
            RemoteClient client, Invocation invocation, Predicate<Invocation.Build> wanted, Request request) {
        List<String> tables = invocation.builds().stream()
                .filter(wanted)
                .map(build -> build.model().tableOn(project.connection).toString())
                .toList();
        List<Announcements> answers = Catalog.inBatches(tables, TABLES_PER_REQUEST).stream()
                .map(some -> client.announceCovered(request.with("tables", some).toJson()))
                .toList();
        return new Announcements(
                answers.stream().flatMap(answer -> answer.announced().stream()).toList(),
                answers.stream().flatMap(answer -> answer.uncovered().stream()).toList());
    }
}

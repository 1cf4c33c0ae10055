package dev.loadproof.cli;

import dev.loadproof.report.export.Terminal;
import dev.loadproof.report.operations.DeadLetterList;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "dead-letters",
        description = "Look at the events that could not be read, and send them again.",
        subcommands = {DeadLettersCommand.ListCommand.class, DeadLettersCommand.ReplayCommand.class})
final class DeadLettersCommand {
    @Command(name = "list", description = "List the newest dead letters, with their reasons.")
    static final class ListCommand implements Runnable {
        @Option(names = "--limit", paramLabel = "N", description = "How many (default: 100).")
        private int limit = 100;

        @Mixin
        private Output output;

        @SuppressWarnings("unused") // Every command takes these.
        @Mixin
        private ConfigOptions config;

        @Mixin
        private ServerOptions server;

        @Override
        public void run() {
            DeadLetterList list = server.remote().deadLetters(limit);
            List<List<String>> table = new ArrayList<>(List.of(List.of("ID", "TIME", "TOPIC", "REPLAYED", "REASON")));
            list.letters()
                    .forEach(letter -> table.add(List.of(
                            letter.id(),
                            letter.time().toString(),
                            letter.topic(),
                            letter.replayedAt() == null ? "no" : "yes",
                            letter.reason())));
            output.print(list, out -> Terminal.printTable(table, Set.of(), out));
        }
    }

    @Command(name = "replay", description = "Send dead letters back to the topics that they came from.")
    static final class ReplayCommand implements Runnable {
        @Parameters(paramLabel = "ID", description = "As dead-letters list shows them.")
        private List<String> ids = new ArrayList<>();

        @Option(names = "--all", description = "All that have not been replayed.")
        private boolean all;

        @Mixin
        private Output output;

        @SuppressWarnings("unused") // Every command takes these.
        @Mixin
        private ConfigOptions config;

        @Mixin
        private ServerOptions server;

        @Override
        public void run() {
            List<String> sent = server.remote()
                    .replay(new Request().with("ids", ids).with("all", all).toJson());
            output.print(
                    Map.of("replayed", sent),
                    out -> out.println("Replayed " + Terminal.counted(sent.size(), "dead letter") + "."));
        }
    }
}

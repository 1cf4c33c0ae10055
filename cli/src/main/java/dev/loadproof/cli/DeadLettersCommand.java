package dev.loadproof.cli;

import static java.util.Objects.requireNonNullElse;

import dev.loadproof.report.export.Terminal;
import dev.loadproof.report.operations.DeadLetterList;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "dead-letters", description = "Look at the events that could not be read, and send them again.")
final class DeadLettersCommand {
    @Command(name = "list", description = "List the newest dead letters, with their reasons.")
    void list(
            @Option(names = "--limit", paramLabel = "N", defaultValue = "100", description = "How many (default: 100).")
                    int limit,
            @Mixin Output output,
            @Mixin ServerOptions server) {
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

    @Command(name = "replay", description = "Send dead letters back to the topics that they came from.")
    void replay(
            @Parameters(paramLabel = "ID", description = "As dead-letters list shows them.") @Nullable List<String> ids,
            @Option(names = "--all", description = "All that have not been replayed.") boolean all,
            @Mixin Output output,
            @Mixin ServerOptions server) {
        List<String> sent = server.remote()
                .replay(new Request()
                        .with("ids", requireNonNullElse(ids, List.of()))
                        .with("all", all)
                        .toJson());
        output.print(
                Map.of("replayed", sent),
                out -> out.println("Replayed " + Terminal.counted(sent.size(), "dead letter") + "."));
    }
}

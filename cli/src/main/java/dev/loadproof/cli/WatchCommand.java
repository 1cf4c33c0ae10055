package dev.loadproof.cli;

import static java.util.Objects.requireNonNullElse;

import dev.loadproof.cli.client.RemoteClient;
import dev.loadproof.report.export.Terminal;
import dev.loadproof.report.export.TextReport;
import dev.loadproof.report.result.Documents;
import dev.loadproof.report.result.Result;
import dev.loadproof.report.store.Feed;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "watch",
        description = "Follow verdicts as they arrive, a line for each (default server: http://127.0.0.1:8080).")
final class WatchCommand implements Runnable {
    @Option(names = "--count", paramLabel = "N", description = "Stop after so many (default: never).")
    private long count = Long.MAX_VALUE;

    @Option(
            names = "--after",
            paramLabel = "POSITION",
            description = "Start after this place in the feed; 0 is its beginning (default: now).")
    private @Nullable Long after;

    @Mixin
    private Output output;

    @Mixin
    private ServerOptions server;

    @Override
    public void run() {
        RemoteClient client = server.remote();
        long position = after != null ? after : client.verdictsAfter(null).position();
        output.err().println("Watching for verdicts. Ctrl-C stops.");
        for (long left = count; left > 0 && !output.out().checkError(); ) {
            Feed.Page page = client.verdictsAfter(position);
            position = page.position();
            page.results().stream()
                    .limit(left)
                    .forEach(result -> output.out()
                            .println(
                                    output.isForPeople() ? lineOf(result) : Documents.JSON.writeValueAsString(result)));
            left -= page.results().size();
        }
    }

    private static String lineOf(Result result) {
        return Terminal.visible(String.format(
                Locale.ROOT,
                "%s  %-10s %s%s  %s",
                result.readAt().truncatedTo(ChronoUnit.SECONDS),
                result.verdict(),
                result.source() == null ? "" : result.source() + " -> ",
                result.target(),
                requireNonNullElse(result.error(), TextReport.headline(result))));
    }
}

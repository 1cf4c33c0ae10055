package dev.loadproof.cli;

import dev.loadproof.report.export.Terminal;
import dev.loadproof.report.result.Result;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import tools.jackson.databind.JsonNode;

/** A command about the state of every pair that has a table. Each is named as its route is. */
abstract class StateCommand implements Runnable {
    @Spec
    private CommandSpec command;

    @Parameters(
            index = "0",
            paramLabel = "TABLE",
            description = "Either side of a pair, as status shows it; the connection and the schema may be left out.")
    private String table;

    @Mixin
    private Output output;

    @Mixin
    private ServerOptions server;

    Request request() {
        return new Request().with("table", table);
    }

    /** What has become of one pair, to follow its name. */
    abstract String effectOn(JsonNode entry);

    @Override
    public void run() {
        JsonNode answer = server.remote().changeState(command.name(), request().toJson());
        output.print(
                answer,
                out -> answer.path("tables").forEach(entry -> {
                    Result result = StatusCommand.resultIn(entry);
                    out.println(Terminal.visible(
                            result.target() + (result.source() == null ? "" : " against " + result.source()) + " "
                                    + effectOn(entry) + "."));
                }));
    }

    @Command(name = "mute", description = "Hold back a table's alerts for a time, unless it gets worse.")
    static final class Mute extends StateCommand {
        @Option(names = "--for", required = true, paramLabel = "TIME", description = "How long, as in 12h or 7d.")
        private @Nullable String time;

        @Option(
                names = "--reason",
                required = true,
                paramLabel = "TEXT",
                description = "Why, for whoever finds the table muted.")
        private @Nullable String reason;

        @Override
        Request request() {
            return super.request().with("for", time).with("reason", reason);
        }

        @Override
        String effectOn(JsonNode entry) {
            return entry.hasNonNull("mutedUntil")
                    ? "is muted until " + StatusCommand.timeIn(entry, "mutedUntil")
                    : "was muted";
        }
    }

    @Command(name = "unmute", description = "End a table's mute now.")
    static final class Unmute extends StateCommand {
        @Override
        String effectOn(JsonNode entry) {
            return "is not muted";
        }
    }

    @Command(name = "forget", description = "Take a table out of the state until its next check. Its results stay.")
    static final class Forget extends StateCommand {
        @Override
        String effectOn(JsonNode entry) {
            return "is forgotten";
        }
    }
}

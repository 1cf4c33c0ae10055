package dev.loadproof.cli;

import dev.loadproof.cli.demo.Demo;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "demo",
        description =
                "Load a shop's tables twice, once with faults, through a real Kafka broker, and watch the verdicts arrive. On a terminal it then keeps serving.")
final class DemoCommand implements Callable<Integer> {
    private static final String LOG_LEVEL = "LOADPROOF_LOG_LEVEL";

    @Option(names = "--port", paramLabel = "PORT", description = "The HTTP port (default: a free one).")
    private int port;

    @Option(names = "--kafka-port", paramLabel = "PORT", description = "The broker's port (default: a free one).")
    private int kafkaPort;

    @Mixin
    private Output output;

    @SuppressWarnings("unused") // Every command takes these; the demo never touches the user's own data.
    @Mixin
    private ConfigOptions config;

    @Override
    public Integer call() throws InterruptedException {
        if (System.getenv(LOG_LEVEL) == null) {
            // The services' logs would bury the story.
            System.setProperty(LOG_LEVEL, "OFF");
        }
        Demo demo = new Demo(output.isForPeople() ? output.out() : output.err());
        Shutdown.closes(demo);
        output.print(demo.run(port, kafkaPort));
        if (!Output.isTerminal("stdout")) {
            return ExitStatus.MATCH;
        }
        demo.invite();
        return Shutdown.forever();
    }
}

package dev.loadproof.cli;

import java.util.concurrent.CountDownLatch;

/** How a command that serves comes to its end. */
final class Shutdown {
    private Shutdown() {}

    static void closes(AutoCloseable server) {
        Runtime.getRuntime()
                .addShutdownHook(new Thread(
                        () -> {
                            try {
                                server.close();
                            } catch (Exception e) {
                                System.err.println("loadproof: could not stop cleanly: " + e);
                            }
                        },
                        "loadproof-shutdown"));
    }

    /** Blocks until a signal ends the process. */
    static int forever() throws InterruptedException {
        new CountDownLatch(1).await();
        return ExitStatus.MATCH;
    }
}

package dev.loadproof.platform.kafka;

import java.util.Optional;

/** A thread that repeats a step until it is closed, and waits out whatever the step throws. */
final class Loop {
    private final Retry retry;
    private final Thread thread;

    Loop(String stage, Runnable step, Runnable cleanUp) {
        retry = new Retry("Stage " + stage);
        thread = new Thread(
                () -> {
                    boolean goesOn = true;
                    while (goesOn) {
                        goesOn = retry.untilDone(step);
                    }
                    cleanUp.run();
                },
                "loadproof-" + stage);
        thread.setDaemon(true);
    }

    synchronized void start() {
        if (thread.getState() == Thread.State.NEW) {
            thread.start();
        }
    }

    Optional<String> obstacle() {
        return retry.obstacle();
    }

    /** {@code wake} ends a step that is waiting. */
    void close(Runnable wake) {
        retry.giveUp();
        wake.run();
        try {
            thread.join(3000);
            thread.interrupt();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}

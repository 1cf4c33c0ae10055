package dev.loadproof.cli;

import dev.loadproof.cli.client.Progress;
import dev.loadproof.report.export.Terminal;
import java.io.PrintWriter;

/** One line that shows how many tables have their verdict, and is wiped at the end. */
final class ProgressBar implements Progress, AutoCloseable {
    private static final int WIDTH = 30;
    private static final String CLEAR_LINE = "\r\033[K";

    private static final int STEPS_OF_A_LOAD = 5;
    private final PrintWriter terminal;
    private int steps;

    ProgressBar(PrintWriter terminal) {
        this.terminal = terminal;
    }

    @Override
    public synchronized void update(long finished, long planned) {
        if (planned > 0) {
            draw(finished, planned, Terminal.number(finished) + " of " + Terminal.counted(planned, "table"));
        }
    }
    /** The next step of a load. */
    synchronized void step(String name) {
        draw(steps++, STEPS_OF_A_LOAD, name);
    }

    private void draw(long done, long all, String label) {
        int filled = (int) (WIDTH * Math.min(done, all) / all);
        terminal.print(CLEAR_LINE + "[" + "#".repeat(filled) + "-".repeat(WIDTH - filled) + "] " + label);
        terminal.flush();
    }

    @Override
    public synchronized void close() {
        terminal.print(CLEAR_LINE);
        terminal.flush();
    }
}

package dev.loadproof.cli;

import dev.loadproof.cli.client.Progress;
import dev.loadproof.report.export.Terminal;
import java.io.PrintWriter;

/** One line that shows how many tables have their verdict, and is wiped at the end. */
final class ProgressBar implements Progress, AutoCloseable {
    private static final int WIDTH = 30;
    private static final String CLEAR_LINE = "\r\033[K";

    private final PrintWriter terminal;

    ProgressBar(PrintWriter terminal) {
        this.terminal = terminal;
    }

    @Override
    public synchronized void update(long finished, long planned) {
        if (planned > 0) {
            int filled = (int) (WIDTH * Math.min(finished, planned) / planned);
            terminal.print(CLEAR_LINE + "[" + "#".repeat(filled) + "-".repeat(WIDTH - filled) + "] "
                    + Terminal.number(finished) + " of " + Terminal.counted(planned, "table"));
            terminal.flush();
        }
    }

    @Override
    public synchronized void close() {
        terminal.print(CLEAR_LINE);
        terminal.flush();
    }
}

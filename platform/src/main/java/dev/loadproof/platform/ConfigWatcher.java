package dev.loadproof.platform;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.configuration.Config;
import dev.loadproof.configuration.ConfigFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.SmartLifecycle;

/** Reloads loadproof.yml when it changes. What it could not apply is logged, and shown in the health document. */
final class ConfigWatcher implements SmartLifecycle, HealthIndicator {
    private static final Logger LOG = LoggerFactory.getLogger(ConfigWatcher.class);
    private static final long PERIOD_MILLIS = 400;
    private static final String UNREADABLE = "\0";

    private final Config config;
    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(job -> new Thread(job, "loadproof-config"));
    private @Nullable String seen;
    private @Nullable String applied;
    private volatile Map<String, Object> notes = Map.of();
    private volatile boolean running;

    ConfigWatcher(Config config) {
        this.config = config;
    }

    /** Acts on a text only once it has seen it twice, since an editor may be half way through writing it. */
    void look(ConfigFile file) {
        String text = textOf(file.path());
        boolean isAtRest = text.equals(seen);
        seen = text;
        if (!isAtRest || text.equals(applied)) {
            return;
        }
        boolean isFirst = applied == null;
        applied = text;
        if (isFirst && text.equals(UNREADABLE)) {
            return;
        }
        try {
            List<String> needRestart = config.reload();
            notes = needRestart.isEmpty() ? Map.of() : Map.of("needsRestart", needRestart);
            if (!isFirst) {
                LOG.info("Reloaded the pairs, rules and alerts of {}.", file);
            }
            if (!needRestart.isEmpty()) {
                LOG.warn("{} has changes that need a restart, under {}.", file, String.join(", ", needRestart));
            }
        } catch (RuntimeException e) {
            String reason = LoadproofException.from(e).message();
            // The health document needs no token, and the reason may quote the file.
            notes = Map.of("refused", "The last change of the configuration was refused. The log says why.");
            LOG.warn("The change of {} is refused, and the last good settings stay in force: {}", file, reason);
        }
    }

    private static String textOf(Path file) {
        try {
            return Files.readString(file, ISO_8859_1);
        } catch (IOException e) {
            return UNREADABLE;
        }
    }

    @Override
    public Health health() {
        return Health.up().withDetails(notes).build();
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // Nothing escapes from look.
    public void start() {
        running = true;
        ConfigFile file = config.file();
        if (file != null) {
            thread.scheduleWithFixedDelay(() -> look(file), 0, PERIOD_MILLIS, TimeUnit.MILLISECONDS);
        }
    }

    @Override
    public void stop() {
        running = false;
        thread.shutdownNow();
    }

    @Override
    public boolean isRunning() {
        return running;
    }
}

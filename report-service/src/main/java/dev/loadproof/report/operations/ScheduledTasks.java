package dev.loadproof.report.operations;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.configuration.Config;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.SmartLifecycle;

/** Repeats steps in the background, each on its own thread, and starts them anew when the configuration has changed. While one of them fails, the service is not healthy. */
final class ScheduledTasks implements SmartLifecycle, HealthIndicator {
    record Task(String name, Duration pause, Runnable step) {}

    private static final Logger LOG = LoggerFactory.getLogger(ScheduledTasks.class);

    private final Config config;
    private final Supplier<List<Task>> tasks;
    private final ScheduledExecutorService supervisor =
            Executors.newSingleThreadScheduledExecutor(job -> new Thread(job, "loadproof-tasks"));
    private @Nullable ScheduledExecutorService threads;
    private @Nullable Instant startedFor;
    private final Map<String, String> obstacles = new ConcurrentHashMap<>();
    private volatile boolean running;

    ScheduledTasks(Config config, Supplier<List<Task>> tasks) {
        this.config = config;
        this.tasks = tasks;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // Nothing escapes from attempt.
    public void start() {
        running = true;
        follow();
        Task following = new Task("Applying the configuration", Duration.ofMillis(500), this::follow);
        supervisor.scheduleWithFixedDelay(
                () -> attempt(following), 0, following.pause.toMillis(), TimeUnit.MILLISECONDS);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Nothing escapes from attempt.
    private synchronized void follow() {
        Instant readAt = config.readAt();
        if (running && !readAt.equals(startedFor)) {
            endThreads();
            List<Task> current = tasks.get();
            obstacles.clear();
            ScheduledExecutorService started =
                    Executors.newScheduledThreadPool(current.size(), job -> new Thread(job, "loadproof-task"));
            current.forEach(task -> started.scheduleWithFixedDelay(
                    () -> attempt(task), 0, task.pause.toMillis(), TimeUnit.MILLISECONDS));
            threads = started;
            startedFor = readAt;
        }
    }

    private void attempt(Task task) {
        try {
            task.step.run();
            obstacles.remove(task.name);
        } catch (RuntimeException | Error e) {
            // An Error too: it would end the repetition without a word.
            String obstacle = task.name + " is blocked and keeps trying: "
                    + (e instanceof RuntimeException failure
                            ? LoadproofException.from(failure).message()
                            : e.toString());
            if (obstacles.put(task.name, obstacle) == null && running) {
                LOG.warn("{}", obstacle);
            }
        }
    }

    @Override
    public Health health() {
        return obstacles.values().stream()
                .findFirst()
                .map(reason -> Health.down().withDetail("reason", reason))
                .orElseGet(Health::up)
                .build();
    }

    @Override
    public void stop() {
        running = false;
        supervisor.shutdown();
        endThreads();
    }

    private synchronized void endThreads() {
        if (threads == null) {
            return;
        }
        threads.shutdown();
        try {
            if (!threads.awaitTermination(2, TimeUnit.SECONDS)) {
                threads.shutdownNow();
                threads.awaitTermination(2, TimeUnit.SECONDS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public boolean isRunning() {
        return running;
    }
}

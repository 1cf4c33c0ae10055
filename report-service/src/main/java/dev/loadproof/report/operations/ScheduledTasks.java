package dev.loadproof.report.operations;

import dev.loadproof.config.LoadproofException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.SmartLifecycle;

/** Repeats steps in the background, each on its own thread. While one of them fails, the service is not healthy. */
final class ScheduledTasks implements SmartLifecycle, HealthIndicator {
    record Task(String name, Duration pause, Runnable step) {}

    private static final Logger LOG = LoggerFactory.getLogger(ScheduledTasks.class);

    private final List<Task> tasks;
    private final ScheduledExecutorService threads;
    private final Map<String, String> obstacles = new ConcurrentHashMap<>();
    private volatile boolean running;

    ScheduledTasks(List<Task> tasks) {
        this.tasks = tasks;
        this.threads = Executors.newScheduledThreadPool(tasks.size(), job -> new Thread(job, "loadproof-task"));
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // Nothing escapes from attempt.
    public void start() {
        running = true;
        tasks.forEach(task ->
                threads.scheduleWithFixedDelay(() -> attempt(task), 0, task.pause.toMillis(), TimeUnit.MILLISECONDS));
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

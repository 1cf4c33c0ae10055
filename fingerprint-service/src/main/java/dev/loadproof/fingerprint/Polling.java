package dev.loadproof.fingerprint;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.configuration.Config;
import dev.loadproof.configuration.Pair;
import dev.loadproof.fingerprint.poll.Poller;
import dev.loadproof.fingerprint.poll.Survey;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.platform.control.Outages;
import dev.loadproof.platform.events.EventSink;
import dev.loadproof.platform.events.RequestEvents;
import dev.loadproof.platform.kafka.Pipeline;
import dev.loadproof.warehouse.Warehouses;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.SmartLifecycle;

/** Runs the polls that poll-every calls for, each pair by itself, so that a silent warehouse holds up no other. */
final class Polling implements SmartLifecycle, HealthIndicator {
    private static final Logger LOG = LoggerFactory.getLogger(Polling.class);
    private static final long BEAT_MILLIS = 250;

    private final Config config;
    private final Warehouses warehouses;
    private final EventSink sink;
    private final Poller poller;
    private final Pipeline pipeline;
    private final ScheduledExecutorService clock =
            Executors.newSingleThreadScheduledExecutor(job -> new Thread(job, "loadproof-polling"));
    private final ExecutorService workers = Executors.newCachedThreadPool(job -> new Thread(job, "loadproof-poll"));
    private final Map<String, Instant> lastPolls = new ConcurrentHashMap<>();
    private final Set<String> underWay = ConcurrentHashMap.newKeySet();
    private final Map<String, List<String>> warnings = new ConcurrentHashMap<>();
    private volatile boolean running;
    private volatile boolean isReady;

    Polling(Config config, Warehouses warehouses, EventSink sink, Poller poller, Pipeline pipeline) {
        this.config = config;
        this.warehouses = warehouses;
        this.sink = sink;
        this.poller = poller;
        this.pipeline = pipeline;
    }

    private void startDuePolls() {
        Instant now = Instant.now();
        warnings.keySet().retainAll(config.pairsByName().keySet());
        config.pairsByName()
                .forEach((name, pair) -> Survey.periodOf(pair)
                        .ifPresentOrElse(
                                period -> {
                                    if (!now.isBefore(lastPolls
                                                    .getOrDefault(name, Instant.EPOCH)
                                                    .plus(period))
                                            && underWay.add(name)) {
                                        workers.execute(() -> {
                                            try {
                                                poll(name, pair, now);
                                            } finally {
                                                underWay.remove(name);
                                            }
                                        });
                                    }
                                },
                                () -> warnings.remove(name)));
    }

    private void poll(String name, Pair pair, Instant dueAt) {
        // Until then the notes have not been read back, and every table would look new.
        if (!isReady && pipeline.trouble().isPresent()) {
            return;
        }
        isReady = true;
        lastPolls.put(name, dueAt);
        List<String> found;
        try {
            Warehouses limited = warehouses.within(pair.shared().get(TableOption.TIME_LIMIT), Outages.LOCK_WAIT);
            Survey survey = new Survey(pair, limited);
            poller.poll(pair, survey, limited, Instant.now(), this::send);
            found = survey.blindSpots();
        } catch (RuntimeException e) {
            found = List.of("poll-every is blocked and keeps trying: "
                    + LoadproofException.from(e).message());
        }
        if (!found.equals(warnings.put(name, found)) && running) {
            found.forEach(warning -> LOG.warn("Pair {}: {}", name, warning));
        }
    }

    /** A note may strike off a change, so it follows what has been started for it. */
    private void send(Poller.Noticed noticed) {
        sink.send(noticed.loads().stream().map(RequestEvents::of).toList());
        sink.send(noticed.runs().stream().map(RequestEvents::of).toList());
        sink.send(PollConfiguration.eventsOf(noticed.notes()));
    }

    /** A restart would help none of this, so the service stays up. Health needs no token, so where other routes do, it names no table. */
    @Override
    public Health health() {
        Health.Builder health = Health.up();
        warnings.forEach((pair, found) -> {
            if (!found.isEmpty()) {
                health.withDetail(
                        pair,
                        config.http().tokens().isEmpty()
                                ? found
                                : List.of("poll-every may miss changes. The log says why."));
            }
        });
        return health.build();
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // Nothing escapes from a beat until the service stops.
    public void start() {
        running = true;
        clock.scheduleWithFixedDelay(this::startDuePolls, 0, BEAT_MILLIS, TimeUnit.MILLISECONDS);
    }

    @Override
    public void stop() {
        running = false;
        clock.shutdownNow();
        workers.shutdownNow();
    }

    @Override
    public boolean isRunning() {
        return running;
    }
}

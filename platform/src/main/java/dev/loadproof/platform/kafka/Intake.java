package dev.loadproof.platform.kafka;

import static java.util.Objects.requireNonNull;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.platform.work.FailurePolicy;
import dev.loadproof.platform.work.Placement;
import dev.loadproof.platform.work.Received;
import dev.loadproof.platform.work.Scheduler;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.kafka.listener.ConsumerAwareRebalanceListener;
import org.springframework.kafka.listener.MessageListenerContainer;
import org.springframework.kafka.support.Acknowledgment;

/**
 * Stands between a stage's consumer and its work, so that the consumer keeps polling however long that takes. One thread
 * admits the records, in their order, and settles with Kafka; the work runs on others.
 */
final class Intake implements ConsumerAwareRebalanceListener {
    private static final Logger LOG = LoggerFactory.getLogger(Intake.class);
    private static final long BEAT_MILLIS = 50;

    /** Beyond this the consumer is paused, and the rest waits in its topic. */
    private static final long MOST_HELD_BYTES = 16 << 20;

    private static final int MOST_LISTED = 20;

    private final Subscription stage;
    private final Retry retry;
    private final Decoder decoder;
    private final ParkedWork parked;
    private final Backlog backlog;
    private final FailurePolicy policy;
    private final Scheduler scheduler;
    private final MultiGauge stuckGauge;
    private final ExecutorService workers;
    private final ScheduledExecutorService clerk;
    private final AtomicBoolean mayHoldOthersWork = new AtomicBoolean();
    private final AtomicLong bytesToAdmit = new AtomicLong();

    /** The value is new at each assignment, so that a batch from an earlier one is not acknowledged. */
    private final Map<TopicPartition, Object> owned = new ConcurrentHashMap<>();

    private final Map<TopicPartition, Long> endsWhenAssigned = new HashMap<>();
    private final Map<String, ParkedWork.Entry> savedTries = new HashMap<>();
    private volatile @Nullable MessageListenerContainer container;
    private volatile boolean hasJoined;
    private @Nullable ScheduledFuture<?> beats;

    private Instant nextGauges = Instant.EPOCH;

    Intake(Subscription stage, Cluster cluster, Codec codec, KafkaSink sink, MeterRegistry meters) {
        this.stage = stage;
        ThreadFactory threads = job -> new Thread(job, "loadproof-" + stage.name);
        workers = Executors.newCachedThreadPool(threads);
        clerk = Executors.newSingleThreadScheduledExecutor(threads);
        retry = new Retry("Stage " + stage.name);
        parked = new ParkedWork(stage.name, cluster, sink);
        backlog = new Backlog(parked, stage.placing != null, this::isOwned);
        policy = new FailurePolicy(stage.name, this::handle, this::giveUp);
        decoder = new Decoder(stage.name, codec, sink, meters, this::obstacle);
        scheduler = new Scheduler(workers, policy::run, backlog::finish, stage.placing != null);
        stuckGauge = MultiGauge.builder("loadproof.stuck.seconds")
                .tag("stage", stage.name)
                .register(meters);
        Gauge.builder("loadproof.parked", backlog::parkedCount)
                .tag("stage", stage.name)
                .register(meters);
        stage.feed(this);
    }

    String name() {
        return stage.name;
    }

    void consumeWith(MessageListenerContainer consumer) {
        container = consumer;
    }

    private void later(Runnable step) {
        try {
            clerk.execute(() -> {
                step.run();
                beatUntilIdle();
            });
        } catch (RejectedExecutionException e) {
            LOG.debug("Stage {} has stopped; its records will be delivered again.", stage.name);
        }
    }

    private void beatUntilIdle() {
        if (beats == null && !clerk.isShutdown()) {
            beats = clerk.scheduleWithFixedDelay(
                    () -> retry.untilDone(this::beat), BEAT_MILLIS, BEAT_MILLIS, TimeUnit.MILLISECONDS);
        }
    }

    @Override
    public void onPartitionsAssigned(Consumer<?, ?> consumer, Collection<TopicPartition> partitions) {
        List<TopicPartition> given = List.copyOf(partitions);
        given.forEach(partition -> owned.put(partition, new Object()));
        later(() -> hasJoined = retry.untilDone(() -> resume(given)));
        try {
            Consumers.findPositions(consumer, given);
        } catch (TimeoutException e) {
            LOG.debug("Stage {} finds its positions while it polls: {}", stage.name, e.getMessage());
        }
    }

    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
        partitions.forEach(owned::remove);
        mayHoldOthersWork.set(true);
    }

    /** Takes up what was parked of these partitions, ahead of their new records. */
    private void resume(List<TopicPartition> partitions) {
        backlog.settle(Instant.now(), false);
        ParkedWork.Found found = parked.find(partitions);
        endsWhenAssigned.putAll(found.ends());
        for (ParkedWork.Entry entry : found.entries()) {
            savedTries.put(entry.record().origin(), entry);
            if (entry.record().value() != null && !found.comesAgain(entry.record())) {
                admit(entry.record());
            }
        }
    }

    void accept(List<Delivery> records, Acknowledgment acknowledgment) {
        Map<TopicPartition, Object> assignment = new HashMap<>();
        records.forEach(record -> assignment.put(record.place(), owned.getOrDefault(record.place(), this)));
        long size = records.stream().mapToLong(Delivery::size).sum();
        bytesToAdmit.addAndGet(size);
        pauseIfFull();
        later(() -> {
            if (records.stream().allMatch(record -> retry.untilDone(() -> admit(record)))) {
                backlog.acknowledgeLater(
                        records, acknowledgment, () -> owned.entrySet().containsAll(assignment.entrySet()));
                scheduler.advance(Instant.now());
            }
            bytesToAdmit.addAndGet(-size);
        });
    }

    private void admit(Delivery record) {
        ParkedWork.Entry saved = savedTries.get(record.origin());
        if (!backlog.holds(record) && isOwned(record)) {
            Optional<SpecificRecord> event = decoder.decode(record, true);
            if (event.isPresent()) {
                Received received = new Received(event.get(), record.origin(), saved == null ? 0 : saved.openTries());
                backlog.add(
                        record, received, record.offset() < endsWhenAssigned.getOrDefault(record.place(), 0L), saved);
                scheduler.add(received, placementOf(received));
            } else if (saved != null) {
                parked.remove(List.of(record));
            }
        }
        savedTries.remove(record.origin());
    }

    private boolean isOwned(Delivery record) {
        return owned.containsKey(record.place());
    }

    private Placement placementOf(Received received) {
        try {
            return stage.placing == null ? Placement.plain(received.event()) : stage.placing.apply(received);
        } catch (RuntimeException unreadable) {
            // The handler meets the same fault, and reports it.
            return Placement.plain(received.event());
        }
    }

    private void handle(List<Received> batch) {
        backlog.witness(batch, () -> decoder.measure(batch.size(), () -> stage.handler.accept(batch)));
    }

    private void giveUp(Received received, LoadproofException failure) {
        try {
            if (stage.lastWord.end(received, failure)) {
                return;
            }
        } catch (RuntimeException e) {
            if (FailurePolicy.classify(e).isOutage()) {
                throw e;
            }
        }
        decoder.setAside(backlog.recordOf(received), failure.message());
    }

    private void beat() {
        Instant now = Instant.now();
        if (mayHoldOthersWork.getAndSet(false)) {

            scheduler.withdraw(received -> !isOwned(backlog.recordOf(received))).forEach(received -> {
                policy.forget(received);
                backlog.forget(received);
            });
            // What is running cannot be withdrawn yet.
            mayHoldOthersWork.compareAndSet(false, backlog.holdsOthersWork());
        }
        scheduler.advance(now);
        backlog.settle(now, false);
        boolean isReading = resumeUnlessFull();
        if (now.isAfter(nextGauges) || backlog.isEmpty()) {
            nextGauges = now.plusSeconds(1);
            stuckGauge.register(
                    stuck().stream()
                            .collect(Collectors.toMap(Scheduler.Stuck::work, Scheduler.Stuck::seconds, Math::max))
                            .entrySet()
                            .stream()
                            .<MultiGauge.Row<?>>map(
                                    work -> MultiGauge.Row.of(Tags.of("work", work.getKey()), work.getValue()))
                            .toList(),
                    true);
        }
        if (backlog.isEmpty() && isReading && beats != null) {
            beats.cancel(false);
            beats = null;
        }
    }

    private boolean isFull() {
        return backlog.bytes() + bytesToAdmit.get() > MOST_HELD_BYTES;
    }

    /** Only on the consumer's own thread: a pause or a resume that meets the end of a poll makes the container drop its records. */
    private void pauseIfFull() {
        if (isFull()) {
            requireNonNull(container).pause();
        }
    }

    /** It waits until the pause has taken effect, when polls return nothing. False while the consumer stays paused. */
    private boolean resumeUnlessFull() {
        MessageListenerContainer consumer = container;
        if (consumer != null && consumer.isContainerPaused() && !isFull()) {
            consumer.resume();
        }
        return consumer == null || !consumer.isPauseRequested();
    }

    List<Scheduler.Stuck> stuck() {
        return scheduler.stuck(Instant.now(), MOST_LISTED);
    }

    long parkedCount() {
        return backlog.parkedCount();
    }

    private Optional<String> obstacle() {
        return retry.obstacle().or(policy::obstacle);
    }

    /** Why this stage is not working, if it is not. */
    Optional<String> trouble() {
        MessageListenerContainer consumer = container;
        if (consumer != null && hasJoined && !consumer.isRunning()) {
            return Optional.of("The consumer of stage " + stage.name + " has stopped. Restart the service.");
        }
        return obstacle()
                .or(() -> hasJoined
                        ? Optional.empty()
                        : Optional.of("Stage " + stage.name + " has not joined its consumer group yet."));
    }

    /** Starts no further work. */
    void stopTaking() {
        scheduler.stop();
        workers.shutdown();
    }

    /** Gives the work in hand until then to finish, and parks the rest. */
    void closeBy(Instant time) {
        try {
            if (!workers.awaitTermination(Duration.between(Instant.now(), time).toMillis(), TimeUnit.MILLISECONDS)) {
                LOG.warn("Stage {} leaves unfinished work to the next start.", stage.name);
            }
            if (retry.obstacle().isEmpty()) {
                later(() -> retry.untilDone(() -> backlog.settle(Instant.now(), true)));
                clerk.shutdown();
                clerk.awaitTermination(2, TimeUnit.SECONDS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        retry.giveUp();
        clerk.shutdownNow();
        workers.shutdownNow();
    }

    /** The consumers stop side by side. One that takes longer has committed, and only waits for its last fetch. */
    CompletableFuture<Boolean> stopConsuming() {
        CompletableFuture<Boolean> stopped = new CompletableFuture<>();
        MessageListenerContainer consumer = container;
        if (consumer != null && consumer.isRunning()) {
            consumer.stop(() -> stopped.complete(true));
        } else {
            stopped.complete(true);
        }
        return stopped.completeOnTimeout(false, 1, TimeUnit.SECONDS);
    }
}

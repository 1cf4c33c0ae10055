package dev.loadproof.report.operations;

import static java.util.Objects.requireNonNullElse;

import dev.loadproof.configuration.Config;
import dev.loadproof.configuration.ReceiverSettings;
import dev.loadproof.platform.events.EventSink;
import dev.loadproof.report.alert.Alerter;
import dev.loadproof.report.alert.SetAside;
import dev.loadproof.report.alert.WebhookSender;
import dev.loadproof.report.operations.ScheduledTasks.Task;
import dev.loadproof.report.run.HookController;
import dev.loadproof.report.run.StateController;
import dev.loadproof.report.store.Feed;
import dev.loadproof.report.store.States;
import dev.loadproof.report.store.Store;
import dev.loadproof.report.store.Unanswered;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.Environment;

/** Adds the feed, the alerts, retention and dead letters to the report service. */
@Configuration(proxyBeanMethods = false)
@Import({
    Feed.class,
    FeedController.class,
    DeadLetterController.class,
    SetAside.class,
    SetAsideController.class,
    States.class,
    StateController.class,
    HookController.class
})
public class OperationsConfiguration {
    private static final Duration BRIEFLY = Duration.ofMillis(200);

    @Bean
    ScheduledTasks tasks(
            Config config, Store store, Feed feed, MeterRegistry meters, EventSink sink, Environment environment) {
        StoreGauges gauges = new StoreGauges(store, meters);
        return new ScheduledTasks(config, () -> tasksUnder(config, store, feed, meters, sink, environment, gauges));
    }

    private static List<Task> tasksUnder(
            Config config,
            Store store,
            Feed feed,
            MeterRegistry meters,
            EventSink sink,
            Environment environment,
            StoreGauges gauges) {
        new States(store).open(config, Instant.now());
        Supplier<String> site = () -> requireNonNullElse(
                config.http().publicUrl(),
                config.http().localUrl(environment.getRequiredProperty("local.server.port", Integer.class)));
        Follower follower = new Follower(feed, new Alerter(store, config, site), meters);
        Retention retention = new Retention(store, config.retention());
        Unanswered unanswered = new Unanswered(store, config, sink, Instant.now());
        UnaryOperator<Runnable> dozing = step -> new Dozing(store, System::nanoTime, step);
        List<Task> tasks = new ArrayList<>(List.of(
                new Task("The feed of verdicts", BRIEFLY, dozing.apply(follower::catchUp)),
                new Task("Counting for the metrics", Duration.ofSeconds(1), dozing.apply(gauges::refresh)),
                new Task("Ending lost comparisons", Duration.ofSeconds(5), () -> unanswered.end(Instant.now())),
                new Task("Retention", Duration.ofSeconds(1), () -> retention.sweepIfDue(Instant.now()))));
        for (ReceiverSettings receiver : config.receivers()) {
            WebhookSender sender = new WebhookSender(store, receiver, site, meters);
            tasks.add(new Task("The " + receiver, BRIEFLY, dozing.apply(() -> sender.deliver(Instant::now))));
        }
        return tasks;
    }
}

package dev.loadproof.platform.kafka;

import dev.loadproof.schemas.Topic;
import java.util.List;
import java.util.function.Consumer;

/**
 * A stage's interest in some topics. The handler gets one batch at a time, and gets it again for as long as it throws,
 * so it must turn a fault in one event into an outcome and throw only for an outage.
 */
public record Subscription(String name, List<Topic> topics, boolean isShared, Consumer<List<Received>> handler) {

    /** The instances of a service share the events, and go on where they left off. */
    public static Subscription shared(String name, List<Topic> topics, Consumer<List<Received>> handler) {
        return new Subscription(name, topics, true, handler);
    }

    /** Every instance reads all the events, from the beginning, and has caught up before its shared stages start. */
    public static Subscription replayed(String name, List<Topic> topics, Consumer<List<Received>> handler) {
        return new Subscription(name, topics, false, handler);
    }

    public static Subscription replayed(String name, Topic topic, Consumer<List<Received>> handler) {
        return replayed(name, List.of(topic), handler);
    }
}

package dev.loadproof.platform.kafka;

import dev.loadproof.schemas.Topic;
import java.util.function.Consumer;
import org.apache.avro.specific.SpecificRecord;

/** A topic that every instance reads whole, from its beginning, and has caught up with before its stages start. */
public record Replayed(String name, Topic topic, Consumer<SpecificRecord> reader) {}

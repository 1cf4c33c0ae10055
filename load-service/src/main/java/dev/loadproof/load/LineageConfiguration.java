package dev.loadproof.load;

import dev.loadproof.configuration.Config;
import dev.loadproof.load.lineage.EventReader;
import dev.loadproof.platform.kafka.Cluster;
import dev.loadproof.platform.kafka.ForeignTopics;
import dev.loadproof.platform.kafka.KafkaSink;
import dev.loadproof.platform.kafka.Pipeline;
import dev.loadproof.platform.kafka.Replayed;
import dev.loadproof.platform.kafka.Subscription;
import dev.loadproof.schemas.Topic;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** Adds OpenLineage to the load service. */
@Configuration(proxyBeanMethods = false)
@Import({LineageIntake.class, LineageController.class})
class LineageConfiguration {
    @Bean
    Subscription announcingOutputs(LineageIntake intake) {
        return Subscription.shared("lineage", intake::announce);
    }

    /** The stage above has acknowledged a run's beginning long before its end comes, perhaps in another process. */
    @Bean
    Replayed lineageHistory(LineageIntake intake) {
        return new Replayed("lineage-history", Topic.LINEAGE_NOTED, intake::remember);
    }

    @Bean
    ForeignTopics lineageTopics(Config config, Cluster cluster, KafkaSink sink, Pipeline pipeline) {
        return new ForeignTopics(
                "lineage-topics",
                config.lineage().topics(),
                value -> LineageIntake.eventsOf(EventReader.one(value).notes()),
                cluster,
                sink,
                pipeline);
    }
}

package dev.loadproof.fingerprint;

import dev.loadproof.configuration.Config;
import dev.loadproof.fingerprint.twin.TwinCoordinator;
import dev.loadproof.platform.control.RunControls;
import dev.loadproof.platform.kafka.CoordinatorIo;
import dev.loadproof.platform.kafka.StreamsStage;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Named;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorSupplier;
import org.apache.kafka.streams.state.StoreBuilder;
import org.apache.kafka.streams.state.Stores;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** The stage with state, as a Kafka Streams topology. */
@Configuration(proxyBeanMethods = false)
@Import(StreamsStage.class)
class CoordinatorConfiguration {
    /** It takes bytes, so that an unreadable signal reaches the dead letters as it was. */
    @Bean
    public Consumer<KStream<byte[], byte[]>> coordinating(StreamsStage stage, Config config, RunControls controls) {
        return topology(stage.io(), new TwinCoordinator(config, controls::isPaused, controls::isCancelled));
    }

    static Consumer<KStream<byte[], byte[]>> topology(CoordinatorIo io, TwinCoordinator twins) {
        ProcessorSupplier<byte[], byte[], Void, Void> processors = new ProcessorSupplier<>() {
            @Override
            public Processor<byte[], byte[], Void, Void> get() {
                return new CoordinatorProcessor(io, twins);
            }

            @Override
            public Set<StoreBuilder<?>> stores() {
                return Set.of(Stores.keyValueStoreBuilder(
                        Stores.inMemoryKeyValueStore(StreamsStage.STORE), Serdes.String(), Serdes.ByteArray()));
            }
        };
        return signals -> signals.process(processors, Named.as(StreamsStage.NAME));
    }
}

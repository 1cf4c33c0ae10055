import dev.loadproof.cli.Loadproof;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.load.table.TableOperation;
import dev.loadproof.report.result.Result;
import dev.loadproof.report.result.Run;
import dev.loadproof.schemas.Verdict;
import dev.loadproof.schemas.events.MismatchExplained;
import dev.loadproof.schemas.events.TableLoaded;
import dev.loadproof.schemas.wire.EventDeserializer;
import dev.loadproof.schemas.wire.EventSerializer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Stands for a program that was written against the first release, so it must never be adapted to a later one. */
public final class UsersProgram {
    public static void main(String[] args) throws Exception {
        useTheLibrary(Loadproof.configuredBy(Path.of("program.yml")));
        useTheEvents(Map.of(
                "bootstrap.servers", args[0],
                "schema.registry.url", args[1],
                "group.id", "users-program",
                "auto.offset.reset", "earliest",
                "key.serializer", StringSerializer.class,
                "key.deserializer", StringDeserializer.class,
                "value.serializer", EventSerializer.class,
                "value.deserializer", EventDeserializer.class));
    }

    private static void useTheLibrary(Loadproof loadproof) {
        say("copy", loadproof.copy("wh:raw.t", List.of("right.csv"), Map.of("fullRefresh", true)));
        say("merge", loadproof.merge("wh:raw.t", List.of("wrong.csv"), List.of("id"), Map.of()));
        say("insert", loadproof.insert("wh:raw.t", List.of(Map.of("id", 3, "v", "c")), Map.of()));

        TableOperation.Answer table = loadproof.operate(TableOperation.COLUMNS, "wh:raw.t", Map.of());
        say("columns", table.exists(), table.columns().stream().map(TableOperation.Described::name).toList());

        Run run = loadproof.compare("right.csv", "wh:raw.t", Map.of("key", List.of("id")));
        Result result = run.results().get(0);
        say("compare", run.status(), result.is(Verdict.MISMATCH), result.rows().changed(), result.rows().added());
        say("column", result.columns().get(0).name(), result.columns().get(0).cause(), result.scope().coverage());
        result.differences().stream()
                .filter(row -> row.change().equals("CHANGED"))
                .forEach(row -> say("row", row.key(), row.source(), row.target()));

        try {
            loadproof.operate(TableOperation.COLUMNS, "wh:raw.absent", Map.of());
        } catch (LoadproofException e) {
            say("refused", e.category(), e.isOutage(), e.message().contains("absent"));
        }
    }

    private static void useTheEvents(Map<String, Object> settings) throws Exception {
        try (KafkaProducer<String, SpecificRecord> producer = new KafkaProducer<>(settings)) {
            TableLoaded loaded = TableLoaded.newBuilder().setTable("wh:b.differs").setLoadId("from-java").build();
            producer.send(new ProducerRecord<>("loadproof.table-loaded", loaded)).get();
        }
        try (KafkaConsumer<String, SpecificRecord> consumer = new KafkaConsumer<>(settings)) {
            consumer.subscribe(List.of("loadproof.mismatch-explained"));
            while (true) {
                for (ConsumerRecord<String, SpecificRecord> record : consumer.poll(Duration.ofSeconds(1))) {
                    if (record.value() instanceof MismatchExplained event && "from-java".equals(event.getLoadId())) {
                        say("event", event.getTarget(), event.getRows().getChanged(), event.getKinds());
                        return;
                    }
                }
            }
        }
    }

    private static void say(String step, Loadproof.Loaded loaded) {
        say(step, loaded.isProved(), loaded.load().state(), loaded.load().rowsInserted(), loaded.load().rowsUpdated());
    }

    private static void say(String step, Object... facts) {
        System.out.println("> " + step + " " + List.of(facts));
    }
}

package dev.loadproof.schemas;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaCompatibility;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Holds each topic's schema to the one that was released, which is in released/. A change to one of those files breaks a promise. */
class CompatibilityTest {
    /** The topics that are left out are newer than the release. */
    @ParameterizedTest
    @EnumSource(
            value = Topic.class,
            mode = EnumSource.Mode.EXCLUDE,
            names = {"LINEAGE_NOTED", "POLL_NOTED", "REPAIR_REQUESTED", "REPAIR_WRITTEN"})
    void readsWhatTheReleaseWroteAndIsReadByIt(Topic topic) throws IOException {
        try (InputStream file =
                getClass().getResourceAsStream("/released/" + topic.schema().getName() + ".avsc")) {
            assertThat(file).as("the released schema of %s", topic).isNotNull();
            Schema released = new Schema.Parser().parse(file);
            assertThat(SchemaCompatibility.checkReaderWriterCompatibility(topic.schema(), released)
                            .getResult()
                            .getIncompatibilities())
                    .isEmpty();
            assertThat(SchemaCompatibility.checkReaderWriterCompatibility(released, topic.schema())
                            .getResult()
                            .getIncompatibilities())
                    .isEmpty();
        }
    }
}

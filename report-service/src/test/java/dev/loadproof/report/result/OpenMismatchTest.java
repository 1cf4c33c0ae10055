package dev.loadproof.report.result;

import static dev.loadproof.report.result.ResultBuilder.ending;
import static dev.loadproof.report.result.ResultBuilder.match;
import static dev.loadproof.report.result.ResultBuilder.mismatch;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OpenMismatchTest {
    private static boolean settles(ResultBuilder found, ResultBuilder... later) {
        OpenMismatch open = new OpenMismatch(found.build());
        return Stream.of(later).map(ResultBuilder::build).anyMatch(open::isSettledBy);
    }

    @ParameterizedTest
    @CsvSource({
        "MATCH,true",
        "MISMATCH,true",
        "ERROR,false",
        "UNPROVEN,false",
        "SUPERSEDED,false",
        "CANCELLED,false",
        "WAITING,false"
    })
    void onlyAComparisonThatReadTheRowsSettlesIt(String verdict, boolean isSettled) {
        assertThat(OpenMismatch.coversAll(ending(verdict).build())).isEqualTo(isSettled);
        assertThat(settles(mismatch(), ending(verdict))).isEqualTo(isSettled);
        assertThat(settles(mismatch().inPartitions("mon"), ending(verdict).inPartitions("mon")))
                .isEqualTo(isSettled);
    }

    @Test
    void aFilterSettlesOnlyWhatTheSameFilterFound() {
        assertThat(settles(mismatch(), match().scope("filter", "id < 5"))).isFalse();
        assertThat(settles(mismatch().scope("filter", "id < 9"), match().scope("filter", "id < 5")))
                .isFalse();
        assertThat(settles(mismatch().scope("filter", "id < 5"), match().scope("filter", "id < 5")))
                .isTrue();
        assertThat(settles(mismatch().scope("filter", "id < 5"), match())).isTrue();
    }

    @Test
    void aRequestThatLeavesOutMoreColumnsSettlesNothing() {
        ResultBuilder withoutNote = mismatch().scope("excludedColumns", List.of("note"));
        assertThat(settles(withoutNote, match().scope("excludedColumns", List.of("note", "amount"))))
                .isFalse();
        assertThat(settles(withoutNote, match().scope("excludedColumns", List.of("note"))))
                .isTrue();
        assertThat(settles(mismatch(), match().scope("options", Map.of("select", "id"))))
                .isFalse();
    }

    @Test
    void everyPartitionThatDifferedMustBeReadAgain() {
        ResultBuilder found = mismatch().inPartitions("mon", null);
        assertThat(settles(found, match().inPartitions("mon", "tue"))).isFalse();
        assertThat(settles(found, match().inPartitions("mon"), match().inPartitions("tue", null)))
                .isTrue();
        assertThat(settles(found, match().inPartitions("mon", null).scope("filter", "id < 5")))
                .isFalse();
        assertThat(settles(found, match())).isTrue();
        assertThat(settles(mismatch(), match().inPartitions("mon"))).isFalse();
    }

    @Test
    void twoMaskedPartitionsAreNotKnownToBeTheSame() {
        assertThat(settles(mismatch().inPartitions("***"), match().inPartitions("***")))
                .isFalse();
    }
}

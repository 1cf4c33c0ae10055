package dev.loadproof.load;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.model.outcome.Outcome;
import java.util.stream.Stream;

/** A load as users see it, with its proof, or the error that stands for one. */
record Loaded(LoadSummary load, Outcome proof) {

    /** Parsed, inserted, updated, skipped, rejected and deleted, of a load that was proved. */
    static String counts(Loaded loaded) {
        LoadSummary load = loaded.load;
        assertThat(loaded.proof).as(load.error()).isInstanceOf(Outcome.Match.class);
        assertThat(load.files().stream()
                        .mapToLong(file -> file.rowsParsed()
                                - file.rowsInserted()
                                - file.rowsUpdated()
                                - file.rowsSkipped()
                                - file.rowsRejected()))
                .as("the rows of each file that deleted their key")
                .allMatch(deletes -> deletes >= 0 && deletes <= load.rowsDeleted());
        return Stream.of(
                        load.rowsParsed(),
                        load.rowsInserted(),
                        load.rowsUpdated(),
                        load.rowsSkipped(),
                        load.rowsRejected(),
                        load.rowsDeleted())
                .map(String::valueOf)
                .collect(joining(" "));
    }

    void assertRefused(String... phrases) {
        assertThat(load.state()).isEqualTo(LoadState.FAILED);
        assertThat(proof.verdict()).isEqualTo("ERROR");
        assertThat(load.error()).contains(phrases);
    }
}

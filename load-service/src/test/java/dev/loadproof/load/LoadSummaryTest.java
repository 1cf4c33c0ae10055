package dev.loadproof.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.schemas.events.internal.LoadStatusChanged;
import dev.loadproof.warehouse.ledger.LedgerEntry;
import java.util.List;
import org.junit.jupiter.api.Test;

class LoadSummaryTest {
    /** As the release wrote it. The registry cannot check JSON within an event. */
    private static final String DETAILS = """
    {"files":[{"path":"/in/a.csv","checksum":"abc","skipped":false,"rowsParsed":5,"rowsInserted":4,"rowsUpdated":3,\
    "rowsSkipped":2,"rowsRejected":1}],"warnings":["a warning"],"rejects":"/in/rejects.csv"}""";

    @Test
    void readsAndWritesAStatusAsTheReleaseDid() {
        LoadStatusChanged status =
                new LoadStatusChanged("l1", "wh:t", "FAILED", null, List.of("/in/b.csv"), "line 2 has 'x'", DETAILS);

        LoadSummary summary = LoadSummary.of(status);

        assertThat(summary.files())
                .containsExactly(new LedgerEntry.LoadedFile("/in/a.csv", "abc", false, 5, 4, 3, 2, 1));
        assertThat(summary.toEvent(null)).isEqualTo(status);
        assertThat(summary.withoutValues().error()).doesNotContain("'x'");
    }
}

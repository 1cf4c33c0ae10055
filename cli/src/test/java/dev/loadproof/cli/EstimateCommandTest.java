package dev.loadproof.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Estimates in the command's own process. WebIT has those of a server. */
class EstimateCommandTest {
    private Workspace work;

    @BeforeEach
    void create(@TempDir Path folder) {
        work = new Workspace(folder);
        work.sql("CREATE TABLE a AS FROM range(30); CREATE TABLE b AS FROM range(12)");
    }

    @Test
    void printsAnEstimateOrWhyThereIsNone() {
        CommandResult result = work.json("compare", "wh:a", "wh:b", "--estimate");
        assertThat(result.status()).as(result.err()).isZero();
        assertThat(result.json().path("estimate").path("rows").asLong()).isEqualTo(42);
        assertThat(work.run("compare", "wh:a", "wh:b", "--estimate").out()).contains("Nothing has been compared.");
        work.json("compare", "wh:a", "wh:b", "--estimate", "--key", "ib").assertRefused("\"ib\"");
    }

    @Test
    void aConfirmationTakesNoOtherRequest() {
        work.run("compare", "wh:a.t", "wh:b.t", "--confirm", "abc").assertRefused("fixed to the request");
    }
}

package dev.loadproof.warehouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.SQLTimeoutException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class DeadlineTest {
    @Test
    void aCallThatGetsNoAnswerEndsWithItsWorkAndItsLateResultIsHandedOn() throws Exception {
        CompletableFuture<String> answer = new CompletableFuture<>();
        CompletableFuture<String> late = new CompletableFuture<>();
        QueryContext brief = new QueryContext("", Duration.ofMillis(1), () -> false);
        assertThatThrownBy(() -> Deadline.call(Duration.ofDays(1), brief, answer::join, late::complete))
                .isInstanceOf(SQLTimeoutException.class)
                .hasMessageContaining("time limit");
        answer.complete("a connection");
        assertThat(late.get(1, TimeUnit.MINUTES)).isEqualTo("a connection");
    }
}

package dev.loadproof.platform.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.config.LoadproofException;
import org.junit.jupiter.api.Test;
import org.springframework.http.ProblemDetail;

class ProblemsTest {
    @Test
    void anOutageIsOneEvenWhereALibraryHasWrappedIt() {
        assertThat(new Problems()
                        .fail(new IllegalStateException(LoadproofException.unavailable("The store is down.", null))))
                .extracting(ProblemDetail::getStatus, ProblemDetail::getDetail)
                .containsExactly(503, "The store is down.");
    }
}

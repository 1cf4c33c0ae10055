package dev.loadproof.cli.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PortsTest {
    /** Left to chance, two of so many would nearly always be the same. */
    private static final int PICKS = 400;

    @Test
    void aPickedPortIsNotPickedAgainAndStaysFreeForItsServer() {
        List<Integer> picked =
                Stream.generate(() -> Ports.require(0, "--port")).limit(PICKS).toList();
        assertThat(picked).doesNotHaveDuplicates();
        assertThat(Ports.require(picked.get(0), "--port")).isEqualTo(picked.get(0));
    }
}

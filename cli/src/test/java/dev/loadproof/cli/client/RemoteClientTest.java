package dev.loadproof.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.loadproof.config.LoadproofException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(30)
class RemoteClientTest {
    private final AtomicInteger requests = new AtomicInteger();
    private HttpServer server;

    /** A client of a server that answers with these statuses in turn, and then keeps to the last. */
    private RemoteClient answered(Duration timeout, int... statuses) throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            byte[] page = "{\"position\": 7, \"results\": []}".getBytes(UTF_8);
            exchange.sendResponseHeaders(
                    statuses[Math.min(requests.getAndIncrement(), statuses.length - 1)], page.length);
            exchange.getResponseBody().write(page);
            exchange.close();
        });
        server.start();
        Api api = new Api("127.0.0.1:" + server.getAddress().getPort(), null);
        return new RemoteClient(api, api, timeout);
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @Test
    void waitsThroughAnOutageAndForWhatIsNotThereYet() throws IOException {
        assertThat(answered(null, 404, 503, 404, 503, 200).verdictsAfter(1L).position())
                .isEqualTo(7);
        assertThat(requests).hasValue(5);
    }

    @Test
    void doesNotAskAgainAfterARefusal() throws IOException {
        RemoteClient client = answered(null, 403, 200);

        assertThatThrownBy(() -> client.verdictsAfter(1L)).isInstanceOf(LoadproofException.class);
        assertThat(requests).hasValue(1);
    }

    @Test
    void givesUpAtItsTimeout() throws IOException {
        RemoteClient client = answered(Duration.ofMillis(100), 404);

        assertThatThrownBy(() -> client.verdictsAfter(1L)).hasMessageContaining("Gave up waiting for verdicts");
    }
}

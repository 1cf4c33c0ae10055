package dev.loadproof.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A webhook on loopback, which can be made to fail. */
public final class Receiver implements AutoCloseable {
    public final List<JsonNode> messages = new CopyOnWriteArrayList<>();
    public final AtomicInteger refusals = new AtomicInteger();
    public volatile boolean isDown;
    private final HttpServer server;
    private volatile Refusal refusal = new Refusal(503, "", null);

    private record Refusal(int status, String body, String retryAfter) {}

    public Receiver() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                JsonNode body = JsonMapper.shared().readTree(exchange.getRequestBody());
                boolean refuses = isDown;
                if (refuses) {
                    refusals.incrementAndGet();
                } else {
                    messages.add(body);
                }
                Refusal answer = refuses ? refusal : new Refusal(204, "", null);
                if (answer.retryAfter != null) {
                    exchange.getResponseHeaders().add("Retry-After", answer.retryAfter);
                }
                exchange.sendResponseHeaders(answer.status, answer.body.isEmpty() ? -1 : 0);
                if (!answer.body.isEmpty()) {
                    exchange.getResponseBody().write(answer.body.getBytes(UTF_8));
                }
            }
        });
        server.start();
    }

    /** Until {@link #isDown} is cleared. Retry-After is left out if it is null. */
    public void refuseWith(int status, String body, String retryAfter) {
        refusal = new Refusal(status, body, retryAfter);
        isDown = true;
    }

    public String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/hook";
    }
    /** The types of the alerts so far about a table. */
    public List<String> about(String target) {
        return messages.stream()
                .flatMap(message -> message.path("alerts").valueStream())
                .filter(alert -> alert.path("target").asString().equals(target))
                .map(alert -> alert.path("type").asString())
                .toList();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
